import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/playwright.ts';
import { windowOf } from './window-driver.ts';

const MODIFIER = process.platform === 'darwin' ? 'Meta' : 'Control';
const QUERIES = '\\033]11;?\\007\\033[5n\\033[?u\\033[c';
const ONE_REPLY_EACH = /^\x1b]11;rgb:[\da-f/]+\x1b\\\x1b\[0n\x1b\[\?\d+u\x1b\[\?1;2c$/;

/**
 * Opens a shell that is replaced by a recorder of all input. `output` runs beside it, and `await NAME` in it
 * waits for `release(NAME)`.
 */
async function startRecorder(world, page, output) {
  const ui = windowOf(page);
  const script = `cd "$HOME"; await() { until [ -e "$1" ]; do sleep 0.05; done; }
    stty -icanon -icrnl -isig -ixon -echo; : > input; printf '\\033[2J\\033[Hrecording\\n'
    (${output}) & exec cat > input`;
  world.write('recorder.sh', script);
  await ui.addProject(world.project);
  const id = await ui.openTerminal();
  await ui.type('exec sh ~/recorder.sh');
  await expect.poll(() => world.reins.read(id, '--all')).toContain('recording');
  const recorded = () => readFileSync(join(world.home, 'input'), 'utf8');
  let taken = 0;
  return {
    id,
    recorded,
    release: (name) => world.write(name, ''),
    /** The input since the last call. A typed mark shows that all of it has arrived. */
    async takeInput(keyboard = page.keyboard) {
      await keyboard.type('#');
      await expect.poll(() => recorded().slice(taken)).toMatch(/#$/);
      const input = recorded().slice(taken, -1);
      taken += input.length + 1;
      return input;
    },
  };
}

const rowsOf = (page) => windowOf(page).focusedPane.locator('.xterm-rows');

async function screenOf(page) {
  const rows = await rowsOf(page).locator('> div').allTextContents();
  return rows
    .map((row) => row.replaceAll('\u00a0', ' ').trimEnd())
    .join('\n')
    .trimEnd();
}

async function middleOf(page, text) {
  const { x, y, height } = await rowsOf(page).locator('> div', { hasText: text }).first().boundingBox();
  return [x + 20, y + height / 2];
}

async function copyAll(app, page) {
  await app.evaluate(({ clipboard }) => clipboard.clear());
  await windowOf(page).shortcut('A');
  await windowOf(page).shortcut('C');
  return (await app.evaluate(({ clipboard }) => clipboard.readText())).trimEnd();
}

const INTERRUPTIONS = {
  async 'a reload'({ app, page }) {
    await page.reload();
    return { app, page };
  },
  async 'a crash of the renderer'({ app }, openApp) {
    // The test driver cannot go on with a page that has crashed, so it meets the recovered app anew.
    await app.evaluate(async ({ BrowserWindow }) => {
      const { webContents } = BrowserWindow.getAllWindows()[0];
      const reloaded = new Promise((resolve) => webContents.once('did-finish-load', resolve));
      process.kill(webContents.getOSProcessId(), 'SIGKILL');
      await reloaded;
      const shown = `document.querySelector('.xterm-rows')?.textContent.includes('row ')`;
      while (!(await webContents.executeJavaScript(shown))) await new Promise((next) => setTimeout(next, 50));
    });
    return INTERRUPTIONS['a quit']({ app }, openApp);
  },
  async 'a quit'({ app }, openApp) {
    const exited = once(app.process(), 'exit');
    await app.evaluate(({ app: electron }) => void setImmediate(() => electron.quit()));
    await exited;
    return openApp();
  },
  async 'a kill of main'({ app }, openApp) {
    const exited = once(app.process(), 'exit');
    app.process().kill('SIGKILL');
    await exited;
    return openApp();
  },
};

for (const [name, interrupt] of Object.entries(INTERRUPTIONS)) {
  test(`${name} in mid-output leaves the same program, text and modes, and types nothing`, async ({
    world,
    openApp,
  }) => {
    const first = await openApp();
    const recorder = await startRecorder(
      world,
      first.page,
      `printf '${QUERIES}\\033[?1004h\\033[?2004h\\033[>1u'; seq -f 'row %g' 300; n=300
       until [ -e stop ]; do n=$((n + 1)); printf '\\033[3%dmrow %d\\n' $((n % 7)) $n; sleep 0.01; done; echo "last $n"`,
    );
    await expect(rowsOf(first.page)).toContainText('row ');
    expect(await recorder.takeInput()).toMatch(ONE_REPLY_EACH);
    const before = await world.reins.session(recorder.id);

    const { app, page } = await interrupt(first, openApp);
    await expect(rowsOf(page)).toContainText('row ');
    recorder.release('stop');
    await expect(rowsOf(page)).toContainText('last');

    const { pid, state } = await world.reins.session(recorder.id);
    expect({ pid, state }).toEqual({ pid: before.pid, state: before.state });
    const screen = (await world.reins.read(recorder.id)).trimEnd();
    await expect.poll(() => screenOf(page)).toBe(screen);
    const count = Number(/last (\d+)/.exec(screen)[1]);
    const rows = Array.from({ length: count }, (_, index) => `row ${index + 1}`);
    await windowOf(page).expectTerminalFocus();
    expect((await copyAll(app, page)).split('\n')).toEqual(['recording', ...rows, `last ${count}`]);

    await page.keyboard.press('Shift+Enter');
    expect(await recorder.takeInput(page.keyboard)).toBe('\x1b[13;2u');
  });
}

test('queries are answered once while the terminal is visible and while it is hidden', async ({
  world,
  desktop,
}) => {
  const { page } = desktop;
  const ui = windowOf(page);
  const recorder = await startRecorder(
    world,
    page,
    `printf '${QUERIES}one\\n'; await hidden; printf '${QUERIES}two\\n'`,
  );
  await expect(rowsOf(page)).toContainText('one');
  expect(await recorder.takeInput()).toMatch(ONE_REPLY_EACH);

  await ui.row(await world.reins.run('shell')).click();
  await expect(ui.pane(recorder.id)).toBeHidden();
  recorder.release('hidden');
  await expect.poll(() => world.reins.read(recorder.id)).toContain('two');
  await ui.row(recorder.id).click();
  await expect(rowsOf(page)).toContainText('two');
  await ui.expectTerminalFocus();
  expect(await recorder.takeInput()).toMatch(ONE_REPLY_EACH);
});

test('Shift+Enter differs from Enter without the kitty protocol too', async ({
  world,
  desktop: { page },
}) => {
  const recorder = await startRecorder(world, page, ':');
  await page.keyboard.press('Shift+Enter');
  await page.keyboard.press('Enter');
  expect(await recorder.takeInput()).toBe('\x1b\r\r');
});

test('the place being read stays put through redraws and a switch of session', async ({ world, desktop }) => {
  const { page } = desktop;
  const ui = windowOf(page);
  const redraws = `for n in $(seq 500); do printf '\\033[?2026h\\033[2J\\033[H%0999d\\033[?2026l' $n; done`;
  const recorder = await startRecorder(world, page, `seq -f 'row %g' 900; await go; ${redraws}; echo drawn`);
  await expect(rowsOf(page)).toContainText('row 900');
  for (let step = 0; step < 5; step++) await page.keyboard.press('Shift+PageUp');
  await expect(rowsOf(page)).not.toContainText(/row (8\d\d|900)/);
  const reading = await screenOf(page);

  await ui.row(await world.reins.run('shell')).click();
  await expect(ui.pane(recorder.id)).toBeHidden();
  recorder.release('go');
  await expect.poll(() => world.reins.read(recorder.id)).toContain('drawn');
  await ui.row(recorder.id).click();
  await ui.expectTerminalFocus();
  await expect.poll(() => copyAll(desktop.app, page)).toContain('drawn');
  await expect.poll(() => screenOf(page)).toBe(reading);
});

test('find counts and steps through matches in the scrollback', async ({ world, desktop: { page } }) => {
  const ui = windowOf(page);
  const recorder = await startRecorder(
    world,
    page,
    `echo 'Needle one'; seq 200; echo 'needle two'; seq 200; echo end`,
  );
  await expect(rowsOf(page)).toContainText('end');
  const find = page.getByRole('search');
  await ui.shortcut('F');
  await page.keyboard.type('needle');
  await expect(find).toContainText('2 of 2');
  await expect(rowsOf(page)).toContainText('needle two');
  await page.keyboard.press('Enter');
  await expect(find).toContainText('1 of 2');
  await expect(rowsOf(page)).toContainText('Needle one');
  await ui.button('Match case').click();
  await expect(find).toContainText('1 of 1');
  await find.getByRole('textbox').fill('haystack');
  await expect(find).toContainText('No matches');
  await page.keyboard.press('Escape');
  await expect(find).toBeHidden();
  await ui.expectTerminalFocus();
  expect(await recorder.takeInput()).toBe('');
});

test('copy and paste work by key and by menu, and a paste is one bracketed whole', async ({
  world,
  desktop,
}) => {
  const { app, page } = desktop;
  const ui = windowOf(page);
  const recorder = await startRecorder(world, page, `printf '\\033[?2004hcopyable word\\n'`);
  const clipboard = () => app.evaluate((electron) => electron.clipboard.readText());
  const choose = async (item) => {
    await page.mouse.click(...(await middleOf(page, 'copyable')), { button: 'right' });
    await page.getByRole('menuitem', { name: item }).click();
    await ui.expectTerminalFocus();
  };
  await page.mouse.dblclick(...(await middleOf(page, 'copyable')));
  await choose('Copy');
  await expect.poll(clipboard).toBe('copyable');
  await choose('Paste');
  await expect.poll(recorder.recorded).toContain('copyable');
  expect(await recorder.takeInput()).toBe('\x1b[200~copyable\x1b[201~');

  const lines = Array.from({ length: 70_000 }, (_, index) => `😀 pasted ${index}`);
  await app.evaluate((electron, text) => electron.clipboard.writeText(text), lines.join('\n'));
  await ui.shortcut('V');
  await expect.poll(() => recorder.recorded().endsWith('69999\x1b[201~')).toBe(true);
  expect((await recorder.takeInput()) === `\x1b[200~${lines.join('\r')}\x1b[201~`).toBe(true);
});

test('web links show their real target and open on a modified click, and others do not', async ({
  world,
  desktop,
}) => {
  const { page } = desktop;
  const link = (target, text) => `printf '\\033]8;;${target}\\007${text}\\033]8;;\\007\\n\\n'`;
  const output = [
    `printf 'https://example.com/plain\\n\\n'`,
    link('file:///example', 'a local file'),
    link('https://example.org/real', 'the manual'),
  ];
  await startRecorder(world, page, output.join('; '));
  await expect(rowsOf(page)).toContainText('the manual');
  await page.reload();
  await page.evaluate(() => {
    window.opened = [];
    window.open = (...args) => void window.opened.push(args.join(' '));
  });
  const visit = async (text, target) => {
    await page.mouse.move(...(await middleOf(page, text)), { steps: 3 });
    if (target) await expect(page.getByRole('tooltip')).toContainText(target);
    else await expect(page.getByRole('tooltip')).toBeHidden();
    await page.keyboard.down(MODIFIER);
    await page.mouse.down();
    await page.mouse.up();
    await page.keyboard.up(MODIFIER);
  };
  await page.mouse.click(...(await middleOf(page, 'the manual')));
  await visit('example.com', 'https://example.com/plain');
  await visit('a local file');
  await visit('the manual', 'https://example.org/real');
  expect(await page.evaluate(() => window.opened)).toEqual([
    'https://example.com/plain _blank noopener',
    'https://example.org/real _blank noopener',
  ]);
});

test('the grid fills its pane, and the view last typed in decides the size', async ({ world, served }) => {
  const { page, url } = served;
  const ui = windowOf(page);
  await ui.addProject(world.project);
  const id = await ui.openTerminal();
  const other = await page
    .context()
    .browser()
    .newPage({ viewport: { width: 900, height: 500 } });
  await other.goto(url);
  await windowOf(other).row(id).click();

  for (const [turn, typist] of [other, page, other].entries()) {
    await windowOf(typist).type(`echo turn${turn} $(stty size)`);
    await expect(rowsOf(typist)).toContainText(new RegExp(`turn${turn} \\d+ \\d+`));
    const [, rows] = new RegExp(`turn${turn} (\\d+) \\d+`).exec(await screenOf(typist));
    await expect(rowsOf(typist).locator('> div')).toHaveCount(Number(rows));
    const grid = await rowsOf(typist).boundingBox();
    const pane = await typist.locator('.terminal-surface').boundingBox();
    for (const spare of [pane.width - grid.width, pane.height - grid.height]) {
      expect(spare).toBeGreaterThan(0);
      expect(spare).toBeLessThan(32);
    }
  }
});

test('the symbols that agents draw come from the bundled fonts', async ({ world, desktop: { page } }) => {
  await startRecorder(world, page, `echo 'symbols ╭─╮│▐▛█⠋⣿⏺⎿✻✳✢✶✽❯›◐⏵⏸✔•⏎⎇'`);
  await expect(rowsOf(page)).toContainText('symbols');
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('DOM.enable');
  await devtools.send('CSS.enable');
  const fontsInUse = async () => {
    const { root } = await devtools.send('DOM.getDocument');
    const { nodeIds } = await devtools.send('DOM.querySelectorAll', {
      nodeId: root.nodeId,
      selector: '.xterm-rows span',
    });
    const answers = await Promise.all(
      nodeIds.map((nodeId) => devtools.send('CSS.getPlatformFontsForNode', { nodeId })),
    );
    return [
      ...new Set(
        answers.flatMap(({ fonts }) =>
          fonts.map((font) => (font.isCustomFont ? 'bundled' : font.familyName)),
        ),
      ),
    ];
  };
  await expect.poll(fontsInUse).toEqual(['bundled']);
});

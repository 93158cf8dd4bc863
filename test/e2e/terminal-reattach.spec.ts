import { once } from 'node:events';
import { expect, test } from '../support/playwright.ts';
import { copyAll, rowsOf, screenOf, startRecorder } from './terminal-driver.ts';
import { windowOf } from './window-driver.ts';

const QUERIES = '\\033]11;?\\007\\033[5n\\033[?u\\033[c';
const ONE_REPLY_EACH = /^\x1b]11;rgb:[\da-f/]+\x1b\\\x1b\[0n\x1b\[\?\d+u\x1b\[\?1;2c$/;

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

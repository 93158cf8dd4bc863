import { expect, test } from '../support/playwright.ts';
import { MODIFIER, rowsOf, startRecorder, stopLongTimers } from './terminal-driver.ts';
import { windowOf } from './window-driver.ts';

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

test('colours are exact, a synchronized frame is drawn whole, and the font follows zoom and settings', async ({
  world,
  desktop: { page },
}) => {
  const frame = `printf '\\033[?2026h\\033[2J\\033[Hhalf'; await rest; printf ' whole\\033[?2026l'`;
  const recorder = await startRecorder(
    world,
    page,
    `printf '\\033[38;2;250;251;252;48;2;1;2;3m%s\\033[m\\033[5 q\\n' $COLORTERM; await frame; ${frame}`,
  );
  const colored = rowsOf(page).getByText('truecolor');
  await expect(colored).toHaveCSS('color', 'rgb(250, 251, 252)');
  await expect(colored).toHaveCSS('background-color', 'rgb(1, 2, 3)');

  await expect(page.locator('.xterm-cursor-bar')).toHaveCSS('animation-name', 'none');

  await rowsOf(page).evaluate((rows) => {
    window.drawn = new Set();
    const note = () => window.drawn.add(rows.firstChild.textContent.trim());
    new MutationObserver(note).observe(rows, { childList: true, subtree: true });
  });
  await stopLongTimers(page);
  recorder.release('frame');
  await expect.poll(() => world.reins.read(recorder.id)).toContain('half');
  recorder.release('rest');
  await expect(rowsOf(page)).toContainText('half whole');
  expect(await page.evaluate(() => [...window.drawn])).not.toContain('half');

  const rows = rowsOf(page).locator('> div');
  const count = await rows.count();
  for (const key of ['=', '=', '=', '-']) await page.keyboard.press(`${MODIFIER}+${key}`);
  await expect(rowsOf(page)).toHaveCSS('font-size', '15px');
  await expect.poll(() => rows.count()).toBeLessThan(count);
  await page.keyboard.press(`${MODIFIER}+0`);
  await expect(rows).toHaveCount(count);
  expect(await recorder.takeInput()).toBe('');
  await world.reins('config', 'set', 'fontFamily', 'DejaVu Sans Mono');
  await expect(rowsOf(page)).toHaveCSS('font-family', /^"Reins Boxes", "DejaVu Sans Mono", /);
});

/** Passes the emulated WebGL of a machine without a graphics card off as a real one, and counts its contexts. */
function pretendGraphicsCard() {
  const { getContext } = HTMLCanvasElement.prototype;
  window.contexts = [];
  HTMLCanvasElement.prototype.getContext = function (type, options) {
    if (type !== 'webgl2') return getContext.call(this, type, options);
    const gl = getContext.call(this, type, { ...options, failIfMajorPerformanceCaveat: false });
    window.contexts.push(gl);
    return gl;
  };
  const { getParameter } = WebGL2RenderingContext.prototype;
  const UNMASKED_RENDERER = 0x9246;
  WebGL2RenderingContext.prototype.getParameter = function (name) {
    return name === UNMASKED_RENDERER ? 'A card' : getParameter.call(this, name);
  };
}

test('WebGL takes one context for each pane, spares its neighbour, and gives way when it is lost', async ({
  world,
  served: { page },
}) => {
  const ui = windowOf(page);
  await page.setViewportSize({ width: 900, height: 400 });
  await page.emulateMedia({ colorScheme: 'dark' });
  const { id: still } = await startRecorder(world, page, `printf '\\033[?25l\\033[32mstill ╭─╮ 漢字\\n'`);
  await expect(rowsOf(page)).toContainText('still');
  await page.addInitScript(pretendGraphicsCard);
  const drawn = Promise.withResolvers();
  await page.route('**/addon-webgl*', (route) => drawn.promise.then(() => route.continue()));
  await page.reload();
  await expect(rowsOf(page)).toContainText('still');
  drawn.resolve();
  const live = () => page.evaluate(() => window.contexts.filter((gl) => !gl.isContextLost()).length);
  const picture = async (id) => {
    const { x, y } = await ui.pane(id).locator('.xterm-screen').boundingBox();
    return (await page.screenshot({ clip: { x, y, width: 200, height: 50 } })).toString('base64');
  };
  const expectWebgl = async (panes) => {
    await expect.poll(live).toBe(panes);
    await expect(page.locator('.xterm-rows')).toHaveCount(0);
  };
  await expectWebgl(1);
  const before = await picture(still);

  await test.step('more sessions than Chromium has contexts', async () => {
    for (let count = 2; count <= 18; count++) {
      await page.keyboard.press(`${MODIFIER}+Alt+${MODIFIER === 'Meta' ? '' : 'Shift+'}T`);
      await expect(ui.rows.nth(count - 1)).toHaveAttribute('aria-current', 'true');
    }
    const last = await ui.focusedPane.getAttribute('data-session-id');
    await expect.poll(() => picture(last)).not.toBe(before);
    for (let step = 0; step < 19; step++) await ui.shortcut('BracketRight');
    await expect.poll(() => picture(still)).toBe(before);
    await expectWebgl(1);
  });

  await ui.rows.last().click({ modifiers: [MODIFIER] });
  await expectWebgl(2);
  const flooded = await ui.focusedPane.getAttribute('data-session-id');
  await test.step('thousands of glyphs beside a still pane, and a change of theme', async () => {
    const glyph = (index) => `\x1b[38;5;${index % 216}m${String.fromCodePoint(0x4e00 + index)}`;
    const lines = Array.from({ length: 12 }, (_, screen) =>
      Array.from({ length: 250 }, (_, at) => glyph(screen * 250 + at)).join(''),
    );
    world.write('glyphs', `${lines.join('\n')}\n`);
    await world.reins.send(flooded, 'while read -r l; do echo "$l"; sleep 0.05; done < ~/glyphs; echo end$?');
    await expect.poll(() => world.reins.read(flooded)).toContain('end0');
    await expect.poll(() => picture(still)).toBe(before);
    await page.emulateMedia({ colorScheme: 'light' });
    await expect.poll(() => picture(still)).not.toBe(before);
    await page.emulateMedia({ colorScheme: 'dark' });
    await expect.poll(() => picture(still)).toBe(before);
  });

  const fallenBack = await page.evaluate(async () => {
    const alive = window.contexts.filter((gl) => !gl.isContextLost());
    const losses = alive.map(
      ({ canvas }) =>
        new Promise((lost) =>
          canvas.closest('.pane').addEventListener('webglcontextlost', () => setTimeout(lost), true),
        ),
    );
    for (const gl of alive) gl.getExtension('WEBGL_lose_context').loseContext();
    await Promise.all(losses);
    return document.querySelectorAll('.xterm-rows').length;
  });
  expect(fallenBack).toBe(2);
  await expect(ui.pane(still)).toContainText('still');
});

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findDesktopRuntime, STAND_IN_SWITCH } from '../../../src/main/cli/desktop-runtime.ts';
import { ROOT } from '../../support/paths.ts';
import { findProgram } from '../../support/requires.ts';
import { until } from '../../support/until.ts';
import { launchPage } from './devtools.ts';
import { bounded, now } from './measure.ts';
import { installProbe } from './probe.ts';
import { hostOf, PROMPT, SIZE } from './run.ts';

export const SCREEN = { width: 1400, height: 900 };

const CONTROL = 2;
const SHIFT = 8;
const letter = (key, more) => ({
  key,
  code: `Key${key.toUpperCase()}`,
  windowsVirtualKeyCode: key.toUpperCase().charCodeAt(0),
  ...more,
});
const KEYS = {
  x: letter('x', { text: 'x' }),
  backspace: { key: 'Backspace', code: 'Backspace', windowsVirtualKeyCode: 8 },
  enter: { key: 'Enter', code: 'Enter', windowsVirtualKeyCode: 13, text: '\r' },
  interrupt: letter('c', { modifiers: CONTROL }),
  newTerminal: letter('T', { modifiers: CONTROL | SHIFT }),
};
const quote = JSON.stringify;

/** Input enters through the browser process, and each time runs from the event's own timestamp. */
function drive(page) {
  const { send, evaluate } = page;
  const press = (key) => () => send('Input.dispatchKeyEvent', { type: 'keyDown', ...key });
  const mouse = (type, point) =>
    send('Input.dispatchMouseEvent', { type, ...point, button: 'left', clickCount: 1 });
  const middleOf = (selector) =>
    evaluate(`(async (element) => {
      element.scrollIntoView({ block: 'nearest' });
      await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
      const { x, y, width, height } = element.getBoundingClientRect();
      return { x: x + width / 2, y: y + height / 2 };
    })(document.querySelector(${quote(selector)}))`);

  /** The page keeps the time, and the driver is silent from the input until `moment`. */
  async function time(moment, act) {
    await evaluate(`void (probe.result = probe.sinceInput(probe.${moment}))`);
    const [ms] = await Promise.all([evaluate('probe.result'), act()]);
    return ms;
  }

  async function show(id, text = PROMPT) {
    const row = `nav [data-session-id="${id}"]`;
    await until('a row in the sidebar', () => evaluate(`!!document.querySelector(${quote(row)})`));
    const point = await middleOf(row);
    await mouse('mousePressed', point);
    return time(`drawn(${quote(text)}, (id) => id === ${quote(id)})`, () => mouse('mouseReleased', point));
  }

  /** Drags the sidebar's edge until the terminal has the stated size. */
  async function fit() {
    const sizeNow = () => evaluate('(({ cols, rows }) => ({ cols, rows }))(probe.terminal())');
    const cell = await evaluate(
      `document.querySelector('.xterm-screen').clientWidth / probe.terminal().cols`,
    );
    const from = await middleOf('[aria-label="Resize sidebar"]');
    const to = { ...from, x: from.x + Math.round(((await sizeNow()).cols - SIZE.cols) * cell) };
    if (to.x !== from.x) {
      await mouse('mousePressed', from);
      await mouse('mouseMoved', to);
      await mouse('mouseReleased', to);
    }
    await until(`a terminal of ${quote(SIZE)}`, async () => quote(await sizeNow()) === quote(SIZE));
    await evaluate('probe.terminal().focus()');
  }

  return {
    ...page,
    show,
    fit,
    shortcut: (key) => press(letter(key, { modifiers: CONTROL | SHIFT })),
    echo: (index) => time('parsed()', press(index % 2 === 0 ? KEYS.x : KEYS.backspace)),
    interrupt: () => time(`drawn(${quote(PROMPT)})`, press(KEYS.interrupt)),
    async newShell() {
      const before = await evaluate(`document.querySelector('.pane[data-focused]').dataset.sessionId`);
      return time(`drawn(${quote(PROMPT)}, (id) => id !== ${quote(before)})`, press(KEYS.newTerminal));
    },
    /** Gives the time from Enter until `text` is drawn. */
    async enter(command, text) {
      await time(`drawn(${quote(command)})`, () => send('Input.insertText', { text: command }));
      return time(`drawn(${quote(text)})`, press(KEYS.enter));
    },
  };
}

/** Starts a program, and waits until its page meets `moment`. `startMs` is how long that took. */
async function open(program, world, moment) {
  const start = now();
  const page = await launchPage(program, world);
  const source = `(${installProbe})(); probe.first ??= probe.${moment}
    .then((time) => reportStart(String(performance.timeOrigin + time)))`;
  const reported = new Promise((resolve) => page.events.once('Runtime.bindingCalled', resolve));
  const [{ payload }] = await Promise.all([
    bounded('a usable window', reported),
    page.send('Page.enable'),
    page.send('Runtime.enable'),
    page.send('Runtime.addBinding', { name: 'reportStart' }),
    page.send('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true }),
  ]);
  await Promise.all([page.send('Runtime.disable'), page.send('Page.disable')]);
  return { ...drive(page), startMs: Number(payload) - start };
}

function electron(folder) {
  const runtime = findDesktopRuntime(ROOT, { ...process.env, [STAND_IN_SWITCH]: '1' });
  if (runtime.unavailable) throw new Error(runtime.unavailable);
  return { ...runtime, args: runtime.args.map((arg) => (arg === ROOT ? folder : arg)) };
}

/** The built app. It is usable once a field has the keyboard or, if `text` is given, a terminal shows that. */
export function openApp(world, text) {
  mkdirSync(join(world.dataFolder, 'window'), { recursive: true, mode: 0o700 });
  const bounds = { x: 0, y: 0, ...SCREEN, maximized: false };
  writeFileSync(join(world.dataFolder, 'window/window.json'), quote(bounds));
  return open(electron(ROOT), world, text ? `drawn(${quote(text)})` : 'typeable()');
}

/** The floor: the same Electron, with one text field in a window of the same size. */
export function openEmptyWindow(world) {
  world.write('empty/package.json', { name: 'empty', main: 'main.cjs' });
  world.write('empty/index.html', '<!doctype html><input id="field"><script>field.focus()</script>');
  world.write(
    'empty/main.cjs',
    `const { app, BrowserWindow, Menu } = require('electron');
    Menu.setApplicationMenu(null);
    const options = { ...${quote(SCREEN)}, webPreferences: { spellcheck: false } };
    app.whenReady().then(() => new BrowserWindow(options).loadFile('index.html'));`,
  );
  return open(electron(join(world.home, 'empty')), world, 'typeable()');
}

/** The system's Chromium, on the address of `reins serve`. */
export async function openBrowser(world) {
  const command = findProgram('chromium');
  if (!command) throw new Error('This needs "sudo apt-get install chromium".');
  const args = [
    ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
    ...['--no-first-run', '--disable-background-networking', '--password-store=basic', '--test-type'],
    // Xvfb has no GPU, and WebGL in software would be all that the figures show.
    ...['--disable-gpu', '--disable-software-rasterizer'],
    ...['--kiosk', '--window-position=0,0', `--window-size=${SCREEN.width},${SCREEN.height}`],
    await world.reins.serve(),
  ];
  return open({ command, args }, world, 'typeable()');
}

/** A window with a shell of the stated size in focus: `{ window, host, id }`. */
export async function openShell(world, openWindow = openApp) {
  const window = await openWindow(world);
  const host = await hostOf(world);
  const id = await host.shell();
  await window.show(id);
  await window.fit();
  return { window, host, id };
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { windowOf } from './window-driver.ts';

export const MODIFIER = process.platform === 'darwin' ? 'Meta' : 'Control';

/**
 * Opens a shell that is replaced by a recorder of all input. `output` runs beside it, and `await NAME` in it
 * waits for `release(NAME)`.
 */
export async function startRecorder(world, page, output) {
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

export const rowsOf = (page) => windowOf(page).focusedPane.locator('.xterm-rows');

export async function screenOf(page) {
  const rows = await rowsOf(page).locator('> div').allTextContents();
  return rows
    .map((row) => row.replaceAll('\u00a0', ' ').trimEnd())
    .join('\n')
    .trimEnd();
}

export async function middleOf(page, text) {
  const { x, y, height } = await rowsOf(page).locator('> div', { hasText: text }).first().boundingBox();
  return [x + 20, y + height / 2];
}

export const clipboardOf = (app) => app.evaluate(({ clipboard }) => clipboard.readText());

export async function copyAll(app, page) {
  await app.evaluate(({ clipboard }) => clipboard.clear());
  await windowOf(page).shortcut('A');
  await windowOf(page).shortcut('C');
  await expect.poll(() => clipboardOf(app)).not.toBe('');
  return (await clipboardOf(app)).trimEnd();
}

export async function dropFiles(page, files) {
  const devtools = await page.context().newCDPSession(page);
  const { x, y } = await rowsOf(page).boundingBox();
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await devtools.send('Input.dispatchDragEvent', { type, x: x + 50, y: y + 50, data });
}

/** Nothing in the page gives up or fades from now on, however slow the machine. */
export function stopLongTimers(page) {
  return page.evaluate(() => {
    const start = window.setTimeout;
    window.setTimeout = (run, ms, ...rest) => (ms >= 1000 ? 0 : start(run, ms, ...rest));
  });
}

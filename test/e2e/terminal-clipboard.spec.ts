import { existsSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { splitWords } from '../../src/shared/shell-words.ts';
import { MAX_UPLOAD_BYTES } from '../../src/shared/terminal-limits.ts';
import { expect, test } from '../support/playwright.ts';
import {
  clipboardOf,
  dropFiles,
  middleOf,
  rowsOf,
  startRecorder,
  stopLongTimers,
} from './terminal-driver.ts';
import { windowOf } from './window-driver.ts';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

const pasted = (input) => splitWords(/^\x1b\[200~(.*)\x1b\[201~$/.exec(input)[1]);

test('copy and paste work by key and by menu, and a paste is one bracketed whole', async ({
  world,
  desktop,
}) => {
  const { app, page } = desktop;
  const ui = windowOf(page);
  const recorder = await startRecorder(world, page, `printf '\\033[?2004hcopyable word\\n'`);
  const clipboard = () => clipboardOf(app);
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

  const expectWholePaste = async (text) => {
    await app.evaluate((electron, content) => electron.clipboard.writeText(content), text);
    const before = recorder.recorded().length;
    await ui.shortcut('V');
    await expect.poll(() => recorder.recorded().slice(before).endsWith('\x1b[201~')).toBe(true);
    expect((await recorder.takeInput()) === `\x1b[200~${text.replaceAll('\n', '\r')}\x1b[201~`).toBe(true);
  };
  const interrupt = async () => {
    await page.keyboard.press('Control+C');
    expect(await recorder.takeInput()).toBe('\x03');
  };
  const reload = async () => {
    await page.reload();
    await expect(rowsOf(page)).toContainText('copyable');
    await ui.expectTerminalFocus();
  };
  for (const before of [() => {}, interrupt, reload]) {
    await before();
    await expectWholePaste('one line '.repeat(230));
    await expectWholePaste(Array.from({ length: 70_000 }, (_, index) => `😀 pasted ${index}`).join('\n'));
  }
});

test('a pasted image is saved for the session, and a dropped file gives its own path', async ({
  world,
  desktop: { app, page },
}) => {
  const recorder = await startRecorder(world, page, `printf '\\033[?2004hready\\n'`);
  await expect(rowsOf(page)).toContainText('ready');
  await app.evaluate(
    ({ clipboard, nativeImage }, png) => clipboard.writeImage(nativeImage.createFromDataURL(png)),
    `data:image/png;base64,${PIXEL}`,
  );
  await windowOf(page).shortcut('V');
  await expect.poll(recorder.recorded).toContain('.png');
  const [image] = pasted(await recorder.takeInput());
  expect(readFileSync(image).toString('latin1', 1, 4)).toBe('PNG');
  expect(statSync(image).mode & 0o777).toBe(0o600);

  const own = world.write(`it's $(a) "né".txt`, 'text');
  await dropFiles(page, [own]);
  await expect.poll(recorder.recorded).toContain('.txt');
  expect(pasted(await recorder.takeInput())).toEqual([own]);

  await windowOf(page).command('Remove session');
  await windowOf(page).question.getByRole('button').last().click();
  await expect.poll(() => existsSync(image)).toBe(false);
});

test('a file dropped in a browser is uploaded, and one too large inserts nothing', async ({
  world,
  served: { page },
}) => {
  const recorder = await startRecorder(world, page, `printf '\\033[?2004hready\\n'`);
  await expect(rowsOf(page)).toContainText('ready');
  const small = world.write('a shot.png', 'bytes of é');
  await dropFiles(page, [small]);
  await expect.poll(recorder.recorded).toContain('.png');
  const [copy] = pasted(await recorder.takeInput());
  expect(copy).toContain(world.dataFolder);
  expect(readFileSync(copy)).toEqual(readFileSync(small));

  const large = world.write('large.bin', '');
  truncateSync(large, MAX_UPLOAD_BYTES + 1);
  await dropFiles(page, [small, large]);
  await expect(page.getByRole('alert')).toContainText('Nothing was pasted. large.bin is larger than 25 MB');
  expect(await recorder.takeInput()).toBe('');
});

test('a program copies only while it has the keyboard, once, and never reads the clipboard', async ({
  world,
  desktop: { app, page },
}) => {
  const ui = windowOf(page);
  const copy = (text) => `printf '\\033]52;c;%s\\007' "$(${text} | base64 | tr -d '\\n')"`;
  const output = [
    `${copy('printf né')}; printf '\\033]52;c;?\\007'`,
    `await long; ${copy('seq 50000')}`,
    `await hidden; ${copy('printf hidden')}; echo one`,
    `await beside; ${copy('printf beside')}`,
  ];
  const recorder = await startRecorder(world, page, `await start; ${output.join('; ')}`);
  const notice = ui.pane(recorder.id).getByRole('status');
  await stopLongTimers(page);
  recorder.release('start');
  await expect(notice).toHaveText('The program copied 2 characters');
  expect(await clipboardOf(app)).toBe('né');
  expect(await recorder.takeInput()).toBe('');

  await app.evaluate(({ clipboard }) => clipboard.writeText('mine'));
  recorder.release('long');
  await expect(notice).toContainText('too long');
  await ui.row(await world.reins.run('shell')).click();
  await expect(ui.pane(recorder.id)).toBeHidden();
  recorder.release('hidden');
  await expect.poll(() => world.reins.read(recorder.id)).toContain('one');
  await ui.row(recorder.id).click();
  await expect(rowsOf(page)).toContainText('one');
  await ui.shortcut('D');
  await expect(ui.prompt).toBeFocused();
  await expect(ui.pane(recorder.id)).toContainText('one');
  recorder.release('beside');
  await expect(notice).toContainText('offers 6 characters');
  expect(await clipboardOf(app)).toBe('mine');
  await ui.button('Copy the text').click();
  await expect.poll(() => clipboardOf(app)).toBe('beside');
});

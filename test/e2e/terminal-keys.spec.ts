import { expect, test } from '../support/playwright.ts';
import { rowsOf, startRecorder } from './terminal-driver.ts';

const ALT = 1;

test('Shift+Enter, undo and composed text reach a program exactly', async ({ world, desktop: { page } }) => {
  const recorder = await startRecorder(world, page, ':');
  for (const key of ['Shift+Enter', 'Enter', 'Control+Shift+_', 'A']) await page.keyboard.press(key);
  expect(await recorder.takeInput()).toBe('\x1b\r\r\x1fA');

  const devtools = await page.context().newCDPSession(page);
  const key = (params) => [
    ['Input.dispatchKeyEvent', { type: params.text ? 'keyDown' : 'rawKeyDown', ...params }],
    ['Input.dispatchKeyEvent', { ...params, type: 'keyUp' }],
  ];
  const taken = key({ key: 'Process', windowsVirtualKeyCode: 229 });
  const compose = (text) => [
    ...taken,
    ['Input.imeSetComposition', { text, selectionStart: 1, selectionEnd: 1 }],
  ];
  const commit = (text) => [taken[0], ['Input.insertText', { text }], taken[1]];
  const line = [
    ...[...'ㅎ하한'].flatMap(compose),
    ...commit('한'),
    // An input method in its Latin mode either commits a letter or lets the key through.
    ...commit('a'),
    ...key({ key: 'b', text: 'b', windowsVirtualKeyCode: 66 }),
    ...commit('c'),
    ...[...'ㄱ그글'].flatMap(compose),
    ...commit('글'),
    ...key({ key: 'Enter', text: '\r', windowsVirtualKeyCode: 13 }),
  ];
  await devtools.send(...compose('ㅎ').at(-1));
  await expect(page.locator('.composition-view')).toContainText('ㅎ');
  // Nothing waits for the page, as with a fast typist.
  for (let turn = 0; turn < 30; turn++) await Promise.all(line.map((step) => devtools.send(...step)));
  expect(await recorder.takeInput()).toBe('한abc글\r'.repeat(30));
});

test('on macOS, Option types its character under the kitty protocol unless it is Alt', async ({
  world,
  served: { page },
}) => {
  const recorder = await startRecorder(
    world,
    page,
    `printf '\\033[=1uone\\n'; await five; printf '\\033[=5ufive\\n'`,
  );
  await page.addInitScript(() => Object.defineProperty(navigator, 'platform', { value: 'MacIntel' }));
  await page.reload();
  const devtools = await page.context().newCDPSession(page);
  const option = async (letter, character) => {
    const press = { key: character, code: `Key${letter}`, windowsVirtualKeyCode: letter.charCodeAt(0) };
    await devtools.send('Input.dispatchKeyEvent', {
      ...press,
      type: 'keyDown',
      modifiers: ALT,
      text: character,
    });
    await devtools.send('Input.dispatchKeyEvent', { ...press, type: 'keyUp', modifiers: ALT });
    return recorder.takeInput();
  };
  for (const flags of ['one', 'five']) {
    recorder.release(flags);
    await expect(rowsOf(page)).toContainText(flags);
    expect([await option('L', '@'), await option('A', 'ą')]).toEqual(['@', 'ą']);
  }
  await world.reins('config', 'set', 'optionAsAlt', 'true');
  await expect.poll(() => option('L', '@')).toBe('\x1b[108;3u');
});

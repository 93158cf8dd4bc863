import { expect, test } from 'vitest';
import { surface } from '../../__tests__/screens.ts';
import { input, observe } from '../adapters.ts';
import { discovery } from '../discovery.ts';

const EMPTY = ' > ▯  Type your message or @path/to/file';
const BANNER = ' ▝▜▄     Gemini CLI v0.72.0\n   ▝▜▄\nTips for getting started:';
const SAID = '▄▄▄▄\n > hello\n▀▀▀▀';
const withBox = (above, box = EMPTY) =>
  surface(`${above}\n────\n Shift+Tab to accept edits\n▄▄▄▄\n${box}\n▀▀▀▀\n ~/project`);

test.for([
  ['an answer', `${SAID}\n✦ Press (esc to cancel, 2s)`, { state: 'idle' }],
  ['work', `${SAID}\n ⠹ Thinking... (esc to cancel, 2s)`, { state: 'working' }],
  ["a tool's box", `${SAID}\n╭──╮\n│ ● 1. A list │\n╰──╯`, { state: 'idle' }],
  [
    'a failure',
    `${SAID}\n✕ [API Error: no\n  luck]\n\nℹ More`,
    { state: 'error', detail: '[API Error: no\n  luck]', sure: true },
  ],
  ['an earlier failure', `✕ [API Error: no]\n${SAID}\n✦ Done.`, { state: 'idle' }],
])('the screen shows %s', ([, above, reading]) => {
  expect(observe.screen(withBox(above))).toEqual(reading);
});

test('a permission dialog gives its question and its command', () => {
  const dialog = surface(
    `${SAID}\n╭──╮\n│ ? Shell  touch x │\n│ ╭─╮ │\n│ Allow execution of [Shell]? │\n│ ● 1. Allow once │\n╰──╯\n▯`,
  );
  expect(observe.screen(dialog)).toEqual({
    state: 'needs-you',
    detail: 'Allow execution of [Shell]? Shell  touch x',
  });
  expect(input.isComposerEmpty(dialog)).toBe(false);
});

test('only the placeholder of a prompt is an empty input box', () => {
  const boxes = [EMPTY, EMPTY.replace('>', '*'), ' > mine▯', ' ! ▯  Type your shell command'];
  expect(boxes.map((box) => input.isComposerEmpty(withBox(SAID, box)))).toEqual([true, true, false, false]);
});

test('a resumed session is ready only once its history is drawn', () => {
  const screens = [BANNER, `${BANNER}\n${SAID}`, '  a row of a long answer\n'.repeat(20)];
  expect(screens.map((above) => observe.isReady(withBox(above), true))).toEqual([false, true, true]);
  expect(observe.isReady(withBox(BANNER), false)).toBe(true);
});

test('the title gives the state unless the user has made it static', () => {
  const titles = [
    '◇  Ready (a)',
    '✦  Reading (a)',
    '⏲  Working… (a)',
    '✋  Action Required (a)',
    'Gemini CLI (a)',
  ];
  expect(titles.map((title) => observe.title(title)?.reading.state)).toEqual([
    ...['idle', 'working', 'working', 'needs-you'],
    undefined,
  ]);
});

test('models are read once their list is whole', () => {
  const output = `[WARN] A notice\n${JSON.stringify([{ id: 'one' }, { id: 'two' }], null, 2)}\n`;
  expect(discovery.models.read(output.slice(0, -5), false)).toBeUndefined();
  expect(discovery.models.read(output, false)).toEqual(['one', 'two']);
});

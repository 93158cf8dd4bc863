import { expect, test } from 'vitest';
import { surface } from '../../__tests__/screens.ts';
import { input, observe } from '../adapters.ts';
import { discovery } from '../discovery.ts';

const IDLE = ' ← open sidebar · Interactive · Manual Approval';
const withBox = (above, footer = IDLE, box = '❯ ▮') => surface(`${above}\n────\n${box}\n────\n${footer}`);

test.for([
  ['an answer', withBox(' ● Working on it is done.'), { state: 'idle', sure: true }],
  ['work', withBox(' ❯ hi', ' ◎ Working esc esc interrupt'), { state: 'working', sure: true }],
  ['work in shell mode', withBox('', ' Shell · ○ Working', '! ▮'), { state: 'working', sure: true }],
  ['a footer not drawn yet', withBox(' ❯ hi', ''), { state: 'idle' }],
  [
    'a failure',
    withBox(' ❯ hi\n ✗ 400 No luck.   ┃'),
    { state: 'error', detail: '400 No luck.', sure: true },
  ],
  ['a tool that failed', withBox(' ✗ Shell\n ● It failed.'), { state: 'idle', sure: true }],
  [
    'a dialog',
    surface('▯\n╭──╮\n│ Confirm │\n│ Do you trust it? │\n│ ❯ 1. Yes │\n╰──╯'),
    { state: 'needs-you', detail: 'Do you trust it?' },
  ],
])('the screen shows %s', ([, shown, reading]) => {
  expect(observe.screen(shown)).toEqual(reading);
});

test('a draft and the shell mode are no empty input box', () => {
  const boxes = ['❯ ▮', '❯ mine▮', '! ▮«Execute shell command»'];
  expect(boxes.map((box) => input.isComposerEmpty(withBox('', IDLE, box)))).toEqual([true, false, false]);
});

test("a subagent's prompt and end change neither the conversation nor the state", () => {
  const payload = { sessionId: 'child', agentId: 'child', prompt: 'Look.' };
  expect(['userPromptSubmitted', 'agentStop'].map((event) => observe.hook(event, payload))).toEqual([
    undefined,
    undefined,
  ]);
});

test('models are read from the help for their setting alone', () => {
  const help =
    '  `logLevel`: a\n    - "all"\n\n  `model`: b\n    - "one"\n    - "two"\n\n  `theme`: c\n    - "dim"\n';
  expect(discovery.models.read(help, true)).toEqual(['one', 'two']);
});

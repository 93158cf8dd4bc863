import { expect, test } from 'vitest';
import { surface } from '../../__tests__/screens.ts';
import { input, observe } from '../adapters.ts';
import { provider } from '../provider.ts';

const box = (content) => `────\n❯ ${content}\n────\n  ? for shortcuts`;

test.for([
  [
    'the trust dialog',
    '────\n Is this a project you trust?\n ▯❯ No, exit\n   Yes\n enter to confirm · esc to cancel',
    'Is this a project you trust?',
  ],
  [
    'the resume menu',
    '────\n  Resume session\n  ▯❯ Fix it\n  space to preview · enter to resume · ctrl+r to\n  rename · esc to close',
    'Resume session',
  ],
  [
    'a menu under an old prompt',
    '❯ /model\n────\n  Select model\n  ▯❯ 1. Opus\n  enter to save · esc to cancel',
    'Select model',
  ],
])('%s needs the user and takes no input', ([, text, detail]) => {
  expect(observe.screen(surface(text))).toEqual({ state: 'needs-you', detail });
  expect(input.isComposerEmpty(surface(text))).toBe(false);
});

test('an answer that reads like a dialog is idle, and an unknown screen says nothing', () => {
  const answer = `● Do you want to proceed?\n  ❯ 1. Yes\n  enter to confirm · esc to cancel\n${box('▯')}`;
  expect(observe.screen(surface(answer))).toEqual({ state: 'idle' });
  expect(observe.screen(surface('Something new. Continue? (y/n) ▯'))).toBeUndefined();
});

test.for([
  ['▯', true],
  ['▯T«ry "fix the build"»', true],
  ['draft▯', false],
  ['▯draft', false],
  ['▯d', false],
  ['▯\n  second line', false],
])('the input box %j is empty: %s', ([content, empty]) => {
  expect(input.isComposerEmpty(surface(box(content)))).toBe(empty);
});

test.for([
  ['doctor', ' doctor'],
  ['-x now', '-x now'],
  ['\n/etc is full', 'Task: \n/etc is full'],
  [' exit ', 'Task:  exit '],
  ['!ls', ' !ls'],
  ['exit the loop early', 'exit the loop early'],
])('the prompt %j stays text', ([prompt, word]) => {
  expect(provider.prompt(prompt).args).toEqual(['--', word]);
});

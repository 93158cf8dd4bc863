import { expect, test } from 'vitest';
import { typedAfter } from '../typed.ts';

test.each([
  ['text', 'é'],
  ['text after Enter', 'ls\rl'],
  ['a paste that holds Enter', '\x1b[200~one\r\x1b[201~'],
  ['Up', '\x1b[A'],
  ['Up in application mode', '\x1bOA'],
  ['a search of the history', '\x12'],
  ['Shift+Enter', 'a\x1b\r'],
  ['a kitty Shift+Enter', 'a\x1b[13;2u'],
  ['a kitty letter', '\x1b[97:65;2u'],
  ['the release of Enter', 'a\x1b[13;1:3u'],
])('%s leaves a draft', (_name, input) => expect(typedAfter(false, input)).toBe(true));

test.each([
  ['Enter', '\r'],
  ['Ctrl+C', '\x03'],
  ['Ctrl+U', '\x15'],
  ['a kitty Enter', '\x1b[13u'],
  ['a kitty Ctrl+C with Num Lock on', '\x1b[99;133u'],
])('%s ends a draft', (_name, input) => expect(typedAfter(true, input)).toBe(false));

test.each([
  ['Escape', '\x1b'],
  ['a kitty Escape', '\x1b[27u'],
  ['Left', '\x1b[D'],
  ['Shift+Tab', '\x1b[Z'],
  ['Alt+B', '\x1bb'],
  ['a mouse report', '\x1b[<0;10;5M'],
  ['the release of a letter', '\x1b[97;1:3u'],
  ['the Shift key alone', '\x1b[57441;2u'],
])('%s changes nothing', (_name, input) => {
  expect([typedAfter(false, input), typedAfter(true, input)]).toEqual([false, true]);
});

import { expect, test } from 'vitest';
import { routeKey } from '../key-routes.ts';

const linux = { mac: false, optionAsAlt: false, kitty: false };
const mac = { ...linux, mac: true };

const press = (key, code, ...held) => ({
  key,
  code,
  keyCode: held.includes('ime') ? 229 : 0,
  isComposing: held.includes('composing'),
  ...Object.fromEntries(['ctrl', 'shift', 'alt', 'meta'].map((name) => [`${name}Key`, held.includes(name)])),
});

test.each([
  ['German Option+L', press('@', 'KeyL', 'alt')],
  ['Polish Option+A', press('ą', 'KeyA', 'alt')],
  ['German Option+Shift+7', press('\\', 'Digit7', 'alt', 'shift')],
  ['the dead key Option+E', press('Dead', 'KeyE', 'alt', 'ime')],
])('%s makes text on macOS, unless Option is Alt', (_name, key) => {
  for (const kitty of [false, true]) {
    expect(routeKey(key, { ...mac, kitty })).toBe('system');
    expect(routeKey(key, { ...mac, kitty, optionAsAlt: true })).toBe('program');
  }
});

test('Option with a key that makes no text, and Alt elsewhere, go to the program', () => {
  for (const name of ['ArrowLeft', 'Backspace', 'Enter'])
    expect(routeKey(press(name, name, 'alt'), mac)).toBe('program');
  expect(routeKey(press('b', 'KeyB', 'alt'), linux)).toBe('program');
});

test('an input method keeps its keys, Enter included', () => {
  expect(routeKey(press('Enter', 'Enter', 'shift', 'composing'), linux)).toBe('system');
  expect(routeKey(press('Enter', 'Enter', 'ime'), mac)).toBe('system');
});

test('Shift+Enter is a new line only where the program cannot be told of Shift', () => {
  expect(routeKey(press('Enter', 'Enter', 'shift'), linux)).toBe('new-line');
  expect(routeKey(press('Enter', 'Enter', 'shift'), { ...linux, kitty: true })).toBe('program');
});

test('copy takes the chord of the platform on any layout, and leaves Ctrl+C alone', () => {
  expect(routeKey(press('С', 'KeyC', 'ctrl', 'shift'), linux)).toBe('copy');
  expect(routeKey(press('c', 'KeyC', 'meta'), mac)).toBe('copy');
  for (const keyboard of [linux, mac]) expect(routeKey(press('c', 'KeyC', 'ctrl'), keyboard)).toBe('program');
});

import { expect, test } from 'vitest';
import { describeShortcut, isShortcut } from '../keys.ts';

const linux = { mac: false, browser: false };
const mac = { mac: true, browser: false };
const browser = { mac: false, browser: true };

const press = (key, code, ...held) => ({
  key,
  code,
  ...Object.fromEntries(['ctrl', 'shift', 'alt', 'meta'].map((name) => [`${name}Key`, held.includes(name)])),
});

test('plain Ctrl and Alt keys are left to terminal programs', () => {
  for (const platform of [linux, mac, browser]) {
    expect(isShortcut(press('k', 'KeyK', 'ctrl'), 'K', platform)).toBe(false);
    expect(isShortcut(press('k', 'KeyK', 'alt'), 'K', platform)).toBe(false);
  }
});

test('the modifiers are Cmd on macOS and Ctrl+Shift elsewhere', () => {
  expect(isShortcut(press('k', 'KeyK', 'meta'), 'K', mac)).toBe(true);
  expect(isShortcut(press('K', 'KeyK', 'ctrl', 'shift'), 'K', mac)).toBe(false);
  expect(isShortcut(press('<', 'Comma', 'ctrl', 'shift'), 'Comma', linux)).toBe(true);
  expect([mac, linux].map((platform) => describeShortcut('Comma', platform))).toEqual(['⌘,', 'Ctrl+Shift+,']);
});

test('a key that browsers reserve takes Alt there', () => {
  expect(isShortcut(press('W', 'KeyW', 'ctrl', 'shift', 'alt'), 'W', browser)).toBe(true);
  expect(isShortcut(press('W', 'KeyW', 'ctrl', 'shift', 'alt'), 'W', linux)).toBe(false);
  expect(describeShortcut('W', browser)).toBe('Ctrl+Alt+Shift+W');
});

test('letters follow a Latin layout, and their place on any other', () => {
  expect(isShortcut(press('K', 'KeyV', 'ctrl', 'shift'), 'K', linux)).toBe(true);
  expect(isShortcut(press('Л', 'KeyK', 'ctrl', 'shift'), 'K', linux)).toBe(true);
  expect(isShortcut(press('W', 'Comma', 'ctrl', 'shift'), 'Comma', linux)).toBe(false);
});

test('zoom goes by the character, and leaves Ctrl+_ to programs', () => {
  expect(isShortcut(press('=', 'Equal', 'ctrl'), '+', linux)).toBe(true);
  expect(isShortcut(press('+', 'BracketRight', 'meta'), '+', mac)).toBe(true);
  expect(isShortcut(press('-', 'Minus', 'ctrl'), '-', linux)).toBe(true);
  expect(isShortcut(press('_', 'Minus', 'ctrl', 'shift'), '-', linux)).toBe(false);
  expect(describeShortcut('0', linux)).toBe('Ctrl+0');
});

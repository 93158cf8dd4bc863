import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { chordProblem } from '../../../shared/chords.ts';
import { defaultChord, describeChord, isShortcut, pressedChord } from '../keys.ts';

const linux = { mac: false, browser: false };
const mac = { mac: true, browser: false };
const browser = { mac: false, browser: true };

const describeShortcut = (key, platform) => describeChord(defaultChord(key, platform), platform);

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

test('whatever is pressed with Alt makes a chord that the settings take, and that of a default only if it is one', async () => {
  const code = fc.constantFrom(
    'KeyK',
    'Comma',
    'Backslash',
    'BracketLeft',
    'ArrowUp',
    'Digit7',
    'F5',
    'Minus',
  );
  const held = fc.subarray(['ctrl', 'shift', 'meta', 'alt']);
  const property = fc.property(code, held, fc.constantFrom(linux, mac, browser), (code, held, platform) => {
    expect(chordProblem(pressedChord(press('?', code, 'alt', ...held)))).toBeUndefined();
    const [event, key] = [press('?', code, ...held), code.replace('Key', '')];
    expect(pressedChord(event) === defaultChord(key, platform)).toBe(isShortcut(event, key, platform));
  });
  await fc.assert(property, { seed: 4, numRuns: 500 });
});

test.each([
  ['Shift+K', 'needs Ctrl'],
  ['Alt+Ctrl+K', 'in the order'],
  ['Ctrl+Shift+C', 'belongs to the terminal'],
])('%s cannot be a shortcut', (chord, why) => {
  expect(chordProblem(chord)).toContain(why);
});

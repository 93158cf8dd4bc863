import { expect, test } from 'vitest';
import { parse } from '../../../shared/terminal/internals.ts';
import { createHeadless } from '../screen.ts';

/** Each cell of the first row as `text:width`. */
function cellsOf(...outputs) {
  const terminal = createHeadless({ cols: 10, rows: 9 });
  for (const output of outputs) parse(terminal, output);
  const line = terminal.buffer.active.getLine(0);
  const cells = Array.from({ length: terminal.cols }, (_, column) => line.getCell(column));
  return cells.filter((cell) => cell.getChars()).map((cell) => `${cell.getChars()}:${cell.getWidth()}`);
}

test.each([
  ['a family', '👨‍👩‍👧‍👦', 2],
  ['a sequence that starts narrow', '🏳️‍🌈', 2],
  ['a flag', '🇯🇵', 2],
  ['a flag made of tags', '🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}', 2],
  ['a skin tone', '👍🏽', 2],
  ['a skin tone on a narrow hand', '✌🏽', 2],
  ['a sign in emoji style', '⚠\ufe0f', 2],
  ['the same sign as text', '⚠', 1],
  ['a keycap', '1\ufe0f\u20e3', 2],
  ['a recent emoji', '🫩', 2],
  ['a letter, which has no emoji style', 'a\ufe0f', 1],
  ['stacked accents', 'e\u0323\u0302', 1],
  ['a zero-width space', 'a\u200b', 1],
  ['a Hangul syllable spelled out', '\u1112\u1161\u11ab', 2],
  ['an ideograph', '漢', 2],
  ['the bullet of a message', '⏺', 1],
])('%s is one cell of the right width, whole or in pieces', (_name, grapheme, width) => {
  const expected = [`${grapheme}:${width}`, '|:1'];
  expect(cellsOf(`${grapheme}|`)).toEqual(expected);
  expect(cellsOf(...grapheme, '|')).toEqual(expected);
});

test('neighbours that are no sequence stay apart', () => {
  expect(cellsOf('🇩🇪🇫🇷🇮')).toEqual(['🇩🇪:2', '🇫🇷:2', '🇮:1']);
  expect(cellsOf('a🏽b\u200d😀')).toEqual(['a:1', '🏽:2', 'b\u200d:1', '😀:2']);
});

test('a sequence that has no room is dropped whole, and endless marks do not pile up in one cell', () => {
  expect(cellsOf('\x1b[?7l\x1b[9Ga👩‍💻')).toEqual(['a:1']);
  expect(cellsOf(`a${'\u0301'.repeat(40)}`)[0].length).toBeLessThan(40);
});

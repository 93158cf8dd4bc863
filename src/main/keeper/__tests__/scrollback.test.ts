import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { historyLength, parse } from '../../../shared/terminal/internals.ts';
import { SCROLLBACK_ROWS } from '../../../shared/terminal/options.ts';
import { drawHistory, drawScreen, restoreSnapshot } from '../../../shared/terminal/snapshot.ts';
import { unpack } from '../blocks.ts';
import { createHeadless, historyText, textBelowHistory } from '../screen.ts';
import { mirrorOf, sequence, style, text } from './terminal-state.ts';

const SIZE = { cols: 12, rows: 4 };
const numbered = (from, count) => Array.from({ length: count }, (_, index) => `${from + index}\r\n`).join('');
const drawn = (terminal) => drawHistory(terminal, 0, historyLength(terminal)) + drawScreen(terminal);

function tidy(mirror) {
  while (mirror.tidy());
}

const line = fc
  .array(fc.oneof(text, style, fc.constantFrom('\t', '\r', '\n', '\x1b[K', 'long '.repeat(20))), {
    maxLength: 4,
  })
  .map((parts) => parts.join(''));

/** Frames of numbered lines: too few to skip, enough to skip, or enough to replace the whole scrollback. */
const flood = fc
  .tuple(fc.array(line, { minLength: 1, maxLength: 5 }), fc.constantFrom(2, 9, 9, 30, 260), line)
  .map(([lines, frames, rest]) =>
    Array.from(
      { length: frames },
      (_, frame) =>
        Array.from(
          { length: 41 },
          (_, row) => `${frame}.${row}${lines[(frame + row) % lines.length]}\r\n`,
        ).join('') + rest,
    ),
  );

const step = fc.oneof(
  { weight: 6, arbitrary: fc.array(sequence, { maxLength: 6 }).map((frames) => ({ frames })) },
  { weight: 4, arbitrary: flood.map((frames) => ({ frames })) },
  { weight: 3, arbitrary: fc.record({ tidySteps: fc.constantFrom(1, 5, 1000) }) },
  fc.record({
    size: fc.record({ cols: fc.integer({ min: 4, max: 20 }), rows: fc.integer({ min: 1, max: 9 }) }),
  }),
);

test('skipping lines and compressing rows leaves the same terminal as parsing everything', async () => {
  let skipped = 0;
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 12, size: 'max' }), (steps) => {
      const { mirror } = mirrorOf(SIZE);
      const expected = createHeadless(SIZE);
      for (const { frames = [], tidySteps = 0, size } of steps) {
        for (const frame of frames) mirror.write(frame);
        parse(expected, frames.join(''));
        for (let left = tidySteps; left > 0 && mirror.tidy(); left--);
        if (size) mirror.resize(size);
        if (size) expected.resize(size.cols, size.rows);
      }
      if (!mirror.isTidy) skipped++;
      expect(mirror.snapshot(false)).toBe(drawScreen(expected));
      const view = createHeadless(mirror.size);
      restoreSnapshot(view, mirror.size, mirror.snapshot(true));
      expect(drawn(view)).toBe(drawn(expected));
      const all = historyText(expected, 0, historyLength(expected)) + textBelowHistory(expected);
      const isFull = historyLength(expected) === SCROLLBACK_ROWS;
      expect(isFull ? mirror.text(true).slice(-all.length) : mirror.text(true)).toBe(all);
    }),
    { seed: 1, numRuns: 100 },
  );
  expect(skipped).toBeGreaterThan(20);
});

test('what is kept beyond the limit is real output too, and not much of it', () => {
  const { mirror } = mirrorOf(SIZE);
  mirror.write('old\r\nscreen\x1b[H');
  for (let from = 0; from < 50_000; from += 100) mirror.write(numbered(from, 100));
  const { length } = mirror.text(true).split('\n');
  expect(mirror.text(true)).toBe(
    numbered(50_000 - length, length)
      .replaceAll('\r', '')
      .trimEnd(),
  );
  expect(length - SCROLLBACK_ROWS).toSatisfy((extra) => extra > 0 && extra < 300);
});

test.each([
  ['the saved cursor', '\x1b[2;3H\x1b7\x1b[4H\r\n\r\n\x1b[3J\x1b8'],
  ['erasing up to the last column', '\x1b[H\x1b[2Ja line that wraps\x1b[1;12H\x1b[1J'],
])('%s does the same with any amount of scrollback', (_name, output) => {
  const [short, long] = [4, 20_000].map((count) => {
    const terminal = createHeadless(SIZE);
    parse(terminal, `${'wraps around the edge\r\n'.repeat(count)}${output}`);
    return drawScreen(terminal);
  });
  expect(short).toBe(long);
});

test('a tidy terminal is saved whole, and an untidy one with its newest rows', () => {
  const { mirror } = mirrorOf(SIZE);
  const steps = [
    () => mirror.write(numbered(0, 700)),
    () => mirror.write(`\x1b[31m"quoted" and long enough to wrap\r\n${numbered(700, 11_000)}`),
    () => mirror.write(`\x1b[1;3r\x1b[3H${numbered(30_000, 300)}\x1b[r\x1b[5H`),
    () => mirror.resize({ cols: 3, rows: 8 }),
    () => mirror.write(`\x1b[3J${numbered(40_000, 600)}`),
    () => mirror.write(`\x1bc${numbered(50_000, 600)}`),
  ];
  for (const step of steps) {
    step();
    const hasty = mirror.pack(false);
    tidy(mirror);
    const { bytes, complete } = mirror.pack(false);
    expect([hasty.complete, complete]).toEqual([false, true]);
    const allText = mirror.text(true);
    expect(allText.endsWith(unpack(hasty.bytes).allText)).toBe(true);
    expect(unpack(bytes)).toEqual({
      ...mirror.size,
      snapshot: mirror.snapshot(true),
      screenText: mirror.text(false),
      allText,
    });
  }
});

test('compressed rows keep their text through narrower and wider sizes, and no query is answered twice', () => {
  const { mirror, replies } = mirrorOf(SIZE);
  const output = numbered(1_000_000, 3000);
  mirror.write(`${output}\x1b]11;#102030\x07\x1b[5n`);
  for (const cols of [30, 5, 200]) {
    tidy(mirror);
    mirror.resize({ cols, rows: 5 });
    expect(mirror.text(true).trimEnd()).toBe(output.replaceAll('\r', '').trimEnd());
  }
  mirror.write('\x1b]11;?\x07');
  expect(replies).toEqual(['\x1b[0n', '\x1b]11;rgb:1010/2020/3030\x1b\\']);
});

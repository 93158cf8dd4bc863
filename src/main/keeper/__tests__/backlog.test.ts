import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from '../../../shared/terminal/internals.ts';
import { Backlog } from '../backlog.ts';
import { Framer, MAX_SEQUENCE_LENGTH } from '../framer.ts';
import { createHeadless } from '../screen.ts';
import { sequence, stateOf, style, text } from './terminal-state.ts';

const SIZE = { cols: 12, rows: 4 };

test('a parser is between sequences after every frame, and nothing is lost', async () => {
  const chunk = fc.string({
    unit: fc.constantFrom(...'\x1b\x1b\x1b[]P_X\\(;1?m \x07\n\x18\x7f\x90\x9b\x9c\x9dé'),
  });
  await fc.assert(
    fc.property(fc.array(chunk), (chunks) => {
      const terminal = createHeadless(SIZE);
      const framer = new Framer();
      const frames = [...chunks, '\x18'].map((part) => framer.push(part));
      for (const frame of frames) {
        parse(terminal, frame);
        expect(terminal._core._inputHandler._parser.currentState).toBe(0);
      }
      expect(frames.join('')).toBe(`${chunks.join('')}\x18`);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('finished output is never held back', async () => {
  await fc.assert(
    fc.property(sequence, (output) => new Framer().push(output) === output),
    { seed: 1, numRuns: 500 },
  );
});

test('an endless sequence is cut short, and none of it is shown', () => {
  const terminal = createHeadless(SIZE);
  const framer = new Framer();
  const frames = ['\x1b]52;c;', ...Array(40).fill('A'.repeat(50_000)), '\x07shown'].map((part) =>
    framer.push(part),
  );
  parse(terminal, frames.join(''));
  expect(frames.join('').length).toBeLessThan(2 * MAX_SEQUENCE_LENGTH);
  expect(terminal.buffer.active.getLine(0).translateToString(true)).toBe('shown');
});

test('dropping gathered lines leaves the same terminal as parsing them', async () => {
  const scrollback = 5;
  const line = fc.array(fc.oneof(text, style, fc.constantFrom('\t', '\r', '\n', '\x1b[K')), { maxLength: 4 });
  const chunks = fc.array(
    fc.oneof(
      { weight: 60, arbitrary: line.map((parts) => `${parts.join('')}\r\n`) },
      { weight: 10, arbitrary: text },
      sequence,
    ),
    { maxLength: 90, size: 'max' },
  );
  let shortened = 0;
  await fc.assert(
    fc.property(chunks, (parts) => {
      const backlog = new Backlog();
      backlog.startGathering(scrollback + 2 * SIZE.rows + 1);
      for (const part of parts) backlog.push(part);
      let kept = '';
      while (backlog.length > 0) kept += backlog.takeSlice();
      if (kept.length < parts.join('').length) shortened++;
      const [expected, actual] = [parts.join(''), kept].map((output) => {
        const terminal = createHeadless(SIZE);
        terminal.options.scrollback = scrollback;
        parse(terminal, `earlier\r\ntext that wraps around\x1b[H\x1b[45m${output}after`);
        return stateOf(terminal);
      });
      expect(actual).toEqual(expected);
    }),
    { seed: 1, numRuns: 300 },
  );
  expect(shortened).toBeGreaterThan(100);
});

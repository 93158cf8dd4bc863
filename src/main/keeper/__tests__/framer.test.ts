import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from '../../../shared/terminal/internals.ts';
import { Framer, MAX_SEQUENCE_LENGTH } from '../framer.ts';
import { createHeadless } from '../screen.ts';
import { sequence } from './terminal-state.ts';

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

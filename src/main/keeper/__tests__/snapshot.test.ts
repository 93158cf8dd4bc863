import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadRecording, recordingNames } from '../../../../test/support/recordings.ts';
import { parse } from '../../../shared/terminal/internals.ts';
import { Replica } from '../../../shared/terminal/replica.ts';
import { Framer } from '../framer.ts';
import { createHeadless } from '../screen.ts';
import { mirrorOf, sequence, stateOf } from './terminal-state.ts';

const SEED = 7501;
const SIZE = { cols: 12, rows: 6 };

/** Feeds steps (output or a size) to a mirror, attaches a view before step `cut`, and compares it twice. */
function expectViewToMatch(size, steps, cut) {
  const uninterrupted = createHeadless(size);
  const { mirror } = mirrorOf(size);
  const framer = new Framer();
  const view = createHeadless({ cols: 30, rows: 3 });
  const typed = [];
  const replica = new Replica(view, (data) => typed.push(data));
  parse(view, 'old\r\n\r\n\r\ncontent\x1b[?25l\x1b[20h\x1b[?1049h\x1b[>1u\x1b[41m\x1b(0');

  const run = (step, attached) => {
    if (typeof step === 'string') {
      const data = framer.push(step);
      mirror.write(data);
      parse(uninterrupted, data);
      if (attached) replica.apply({ kind: 'output', seq: 0, data });
    } else {
      mirror.resize(step);
      uninterrupted.resize(step.cols, step.rows);
      if (attached) replica.apply({ kind: 'resize', seq: 0, ...step });
    }
  };
  for (const step of steps.slice(0, cut)) run(step, false);
  replica.apply({ kind: 'snapshot', seq: 0, ...mirror.size, data: mirror.snapshot(true) });
  expect(stateOf(view)).toEqual(stateOf(uninterrupted));
  for (const step of steps.slice(cut)) run(step, true);
  expect(stateOf(view)).toEqual(stateOf(uninterrupted));
  expect(typed).toEqual([]);
}

function halves(output, cut) {
  const characters = [...output];
  const at = cut % (characters.length + 1);
  return [characters.slice(0, at).join(''), characters.slice(at).join('')];
}

test('a snapshot and the rest equal the uninterrupted terminal, wherever generated output is cut', async () => {
  await fc.assert(
    fc.property(fc.array(sequence, { maxLength: 120, size: 'max' }), fc.nat(), (sequences, cut) =>
      expectViewToMatch(SIZE, halves(sequences.join(''), cut), 1),
    ),
    { seed: SEED, numRuns: 600 },
  );
});

test('the same holds with resizes in the stream', async () => {
  const size = fc.record({ cols: fc.integer({ min: 4, max: 20 }), rows: fc.integer({ min: 1, max: 9 }) });
  const steps = fc.array(fc.oneof({ weight: 12, arbitrary: sequence }, size), { maxLength: 80, size: 'max' });
  await fc.assert(
    fc.property(steps, fc.nat(), (all, cut) => expectViewToMatch(SIZE, all, cut % (all.length + 1))),
    { seed: SEED, numRuns: 600 },
  );
});

test.each(recordingNames())('the same holds wherever the recording %s is cut', async (name) => {
  const { cols, rows, output } = loadRecording(name);
  for (const cut of await fc.sample(fc.noBias(fc.nat()), { seed: SEED, numRuns: 5 })) {
    expectViewToMatch({ cols, rows }, halves(output, cut), 1);
  }
});

test.each([
  ['line feeds', (line) => `\x1b[4;1H\n${line}`],
  ['scroll up', (line) => `\x1b[S\x1b[4;1H${line}`],
])('rows that %s push out of a region at the top reach the scrollback', (_name, print) => {
  const lines = Array.from({ length: 500 }, (_, index) => `line ${index}`);
  const { mirror } = mirrorOf(SIZE);
  mirror.write(`\x1b[6;1Hcomposer\x1b[1;4r${lines.map(print).join('')}`);
  expect(mirror.text(true).trim()).toBe(`${lines.join('\n')}\n\ncomposer`);
});

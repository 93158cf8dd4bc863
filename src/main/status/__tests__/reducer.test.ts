import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { reduceStatus } from '../reducer.ts';

const LATE = 100_000;
const NOTHING = {
  reports: [],
  hook: null,
  subagents: 0,
  title: null,
  screen: null,
  dialogAt: 0,
  outputAt: 1,
  startedAt: 0,
  awaitsFirstTurn: false,
  announcesItself: true,
};
const report = (state, more = {}) => ({ id: '', state, message: null, at: 10, ...more });
const at = (time, state, detail) => ({ reading: { state, detail }, at: time });
const verdict = (evidence, now = LATE) => reduceStatus({ ...NOTHING, ...evidence }, now);

test.for([
  ['an unrecognised screen', {}, 'unknown none'],
  ['a request that waits in the inbox', { reports: [report('done')], held: 'approve' }, 'needs-you hook'],
  [
    'a request whose dialog is about to be drawn',
    { reports: [report('working')], hook: at(20, 'needs-you'), handedOverAt: LATE - 1 },
    'needs-you hook',
  ],
  [
    'a request that was handed over and answered',
    { reports: [report('working', { at: LATE })], hook: at(20, 'needs-you'), handedOverAt: LATE - 1 },
    'working report',
  ],
  ['a finished turn', { reports: [report('done')] }, 'idle report'],
  ['a report against a stale hook', { reports: [report('idle')], hook: at(5, 'working') }, 'idle report'],
  [
    'a start-up dialog in its own record',
    { reports: [report('blocked', { id: 'trust' })] },
    'needs-you report',
  ],
  [
    'a menu that is reported as idle',
    { reports: [report('idle')], screen: { state: 'needs-you' } },
    'needs-you screen',
  ],
  [
    'an answered dialog still on screen',
    { reports: [report('working')], screen: { state: 'needs-you' } },
    'working report',
  ],
  [
    'a question that shows only in the title',
    { reports: [report('working')], title: at(20, 'needs-you') },
    'needs-you title',
  ],
  [
    'a title from before the answer',
    { reports: [report('working')], title: at(5, 'needs-you') },
    'working report',
  ],
  [
    'a subagent known from a report',
    { reports: [report('done'), report('working', { id: 'a' })] },
    'working report',
  ],
  ['a subagent known from a hook', { reports: [report('done')], subagents: 1 }, 'working hook'],
  [
    'an idle title while subagents run',
    { hook: at(5, 'idle'), subagents: 1, title: at(9, 'idle'), screen: { state: 'idle' } },
    'working hook',
  ],
  [
    'Esc with no hook',
    { hook: at(5, 'working'), title: at(9, 'idle'), screen: { state: 'idle' } },
    'idle title',
  ],
  [
    'Esc at a dialog with no hook',
    { hook: at(5, 'needs-you'), title: at(4, 'idle'), screen: { state: 'idle' }, outputAt: 9 },
    'idle title',
  ],
  [
    'a title that never changes',
    { hook: at(5, 'working'), title: at(1, 'idle'), screen: { state: 'idle' } },
    'working hook',
  ],
  [
    'a status line that hides the work',
    { title: at(5, 'working'), screen: { state: 'idle' } },
    'working title',
  ],
  ['an API error', { hook: at(5, 'error'), title: at(9, 'idle'), screen: { state: 'idle' } }, 'error hook'],
])('%s', ([, evidence, expected]) => {
  const { state, evidence: source } = verdict(evidence);
  expect(`${state} ${source}`).toBe(expected);
});

test('a dialog shows its question, from whichever source has it', () => {
  const hook = at(5, 'needs-you', 'approve Bash: ls');
  expect(verdict({ reports: [report('blocked')], hook }).detail).toBe('approve Bash: ls');
  expect(verdict({ reports: [report('blocked', { message: 'Which one?' })], hook }).detail).toBe(
    'Which one?',
  );
});

test('a tool call that is silent for half an hour stays working', () => {
  for (const evidence of [{ reports: [report('working')] }, { hook: at(5, 'working') }]) {
    expect(verdict(evidence, 30 * 60_000).state).toBe('working');
  }
});

test('a CLI is starting until it is ready and has begun on its first prompt, but not for ever', () => {
  for (const [evidence, now, then] of [
    [{ outputAt: 0 }, 30_000, 'unknown'],
    [{}, 1000, 'unknown'],
    [{ screen: { state: 'idle' } }, 1000, 'idle'],
    [{ reports: [report('idle')], awaitsFirstTurn: true }, 1000, 'idle'],
  ]) {
    const { state, expiresAt } = verdict(evidence, now);
    expect([state, verdict(evidence, expiresAt).state]).toEqual(['starting', then]);
  }
});

const time = fc.nat(1000);
const reading = fc.record({ state: fc.constantFrom('working', 'needs-you', 'idle', 'error') });
const anyEvidence = fc.record({
  reports: fc.uniqueArray(
    fc.record({
      id: fc.constantFrom('', 'a', 'b'),
      state: fc.constantFrom('idle', 'working', 'blocked', 'done', 'error'),
      message: fc.constant(null),
      at: time,
    }),
    { selector: ({ id }) => id },
  ),
  hook: fc.option(fc.record({ reading, at: time })),
  subagents: fc.nat(1),
  title: fc.option(fc.record({ reading, at: time })),
  screen: fc.option(reading),
  dialogAt: time,
  outputAt: time,
  awaitsFirstTurn: fc.boolean(),
  announcesItself: fc.boolean(),
});

test('a blocked report is never missed, running subagents are never idle, and time ends only a start or an undrawn dialog', async () => {
  await fc.assert(
    fc.property(anyEvidence, fc.nat(LATE), (evidence, now) => {
      const { state } = verdict(evidence, now);
      if (evidence.reports.some((record) => record.state === 'blocked')) expect(state).toBe('needs-you');
      if (evidence.subagents > 0) expect(state).not.toBe('idle');
      const undrawn = state === 'needs-you' && evidence.dialogAt < evidence.hook?.at;
      if (state !== 'starting' && !undrawn) expect(verdict(evidence, now + 3_600_000).state).toBe(state);
    }),
    { seed: 7, numRuns: 2000 },
  );
});

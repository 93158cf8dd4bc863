import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHECK_MODES, SEVERITIES } from '../../../shared/checks.ts';
import { follow } from '../introduced.ts';
import { decide, MAX_TELLS, MAX_TEXT_LENGTH } from '../orchestrator.ts';

const FRESH = { rounds: 0, tells: 0 };
const setup = (mode, gate = 'error') => ({ mode, gate, rounds: 3 });
const finding = (severity, more = {}) => ({
  ...{ checker: 'lint', rule: 'r', severity, path: 'a.js', line: 1, column: null },
  ...{ message: `A ${severity}`, told: false, ...more },
});

const anyFindings = fc.array(
  fc.record({
    checker: fc.constantFrom('lint', 'types'),
    rule: fc.option(fc.string()),
    severity: fc.constantFrom(...SEVERITIES),
    path: fc.option(fc.string({ unit: 'binary', minLength: 1 })),
    line: fc.option(fc.integer({ min: 1, max: 9 })),
    column: fc.constant(null),
    message: fc
      .tuple(fc.string({ unit: 'binary-ascii' }), fc.nat(900))
      .map(([text, count]) => text.repeat(count)),
    told: fc.constant(false),
  }),
  { minLength: 1, maxLength: 60 },
);

test('the text is the same in any order, bounded, free of control characters and gravest first', async () => {
  await fc.assert(
    fc.property(anyFindings, (findings) => {
      const { text } = decide(setup('feedback'), 'edit', findings, FRESH);
      expect(decide(setup('feedback'), 'edit', findings.toReversed(), FRESH).text).toBe(text);
      expect(text.length).toBeLessThanOrEqual(MAX_TEXT_LENGTH);
      expect(text).not.toMatch(/[^\P{Cc}\n\t]/u);
      const ranks = [...text.matchAll(/\n- (error|warning|note) /g)].map(([, word]) =>
        SEVERITIES.indexOf(word),
      );
      expect(ranks).toEqual(ranks.toSorted());
      expect(ranks.length + Number(/\n- and (\d+) more/.exec(text)?.[1] ?? 0)).toBe(findings.length);
    }),
    { seed: 8 },
  );
});

test('each mode does what it says', () => {
  const actions = (open) =>
    CHECK_MODES.map((mode) =>
      ['edit', 'stop'].map((moment) => decide(setup(mode), moment, open, FRESH).action).join(),
    );
  expect(actions([finding('error')])).toEqual(['pass,pass', 'pass,pass', 'tell,tell', 'tell,hold']);
  expect(actions([finding('error', { told: true })])).toEqual([
    'pass,pass',
    'pass,pass',
    'pass,pass',
    'pass,hold',
  ]);
  expect(actions([finding('warning', { told: true })]).at(-1)).toBe('pass,pass');
  expect(decide(setup('block', 'warning'), 'stop', [finding('warning')], FRESH).action).toBe('hold');
});

test('however an agent goes on, it is held and told only so often', async () => {
  await fc.assert(
    fc.property(fc.array(fc.constantFrom('edit', 'stop'), { maxLength: 200, size: 'max' }), (moments) => {
      let spent = FRESH;
      const actions = moments.map((moment) => {
        const verdict = decide(setup('block'), moment, [finding('error')], spent);
        spent = verdict.spent ?? spent;
        return verdict.action;
      });
      const count = (list, value) => list.filter((each) => each === value).length;
      expect(count(actions, 'hold')).toBe(Math.min(3, count(moments, 'stop')));
      expect(count(actions, 'give-up')).toBe(Math.max(0, count(moments, 'stop') - 3));
      expect(count(actions, 'tell')).toBe(Math.min(MAX_TELLS, count(moments, 'edit')));
    }),
    { seed: 8 },
  );
});

test('a finding keeps its id as lines move, and a command that fails anew is told again', () => {
  const whole = (message) => finding('error', { path: null, rule: null, line: null, message });
  const before = follow([], [finding('error'), whole('a failed in 3.1 s')], 1).map((each) => ({
    ...each,
    told: true,
  }));
  const moved = follow(before, [finding('error', { line: 9 }), whole('a failed in 12 s')], 2);
  expect(moved).toMatchObject(before.map(({ id }) => ({ id, caughtAt: 1, told: true })));
  expect(follow(before, [whole('b failed')], 2)).toMatchObject([{ id: before[0].id, told: false }]);
});

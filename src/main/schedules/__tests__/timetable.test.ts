import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatInterval, parseInterval } from '../../../shared/schedules.ts';
import { nextTime } from '../times.ts';
import { advance } from '../timetable.ts';

const MINUTE = 60_000;

function scheduleAt(time, cron, timeZone = 'America/New_York') {
  const plan = { kind: 'cron', cron, timeZone };
  return { plan, nextAt: nextTime(plan, Date.parse(time)), runs: [] };
}

/** Looks at the clock at each of these times, and gives the due times of the runs that start. Each ends at once. */
function runsAt(schedule, times) {
  return times.flatMap((now) => {
    const change = advance(schedule, now);
    if (!change) return [];
    schedule.nextAt = change.nextAt;
    return new Date(change.runs[0].dueAt).toISOString().slice(5, 16);
  });
}

function runsIn(start, hours, ...plan) {
  const times = Array.from({ length: hours * 60 }, (_, minute) => Date.parse(start) + minute * MINUTE + 250);
  return runsAt(scheduleAt(start, ...plan), times);
}

test('a time that spring skips runs once just after, and one that autumn repeats runs once', () => {
  expect(runsIn('2027-03-13T00:00Z', 72, '30 2 * * *')).toEqual([
    '03-13T07:30',
    '03-14T07:00',
    '03-15T06:30',
  ]);
  expect(runsIn('2027-11-06T00:00Z', 72, '30 1 * * *')).toEqual([
    '11-06T05:30',
    '11-07T05:30',
    '11-08T06:30',
  ]);
  expect(runsIn('2027-10-30T00:00Z', 71, '30 2 * * *', 'Europe/Paris')).toEqual([
    '10-30T00:30',
    '10-31T00:30',
    '11-01T01:30',
  ]);
  expect(runsIn('2027-03-27T00:00Z', 48, '0 9 * * *', 'Europe/Paris')).toEqual([
    '03-27T08:00',
    '03-28T07:00',
  ]);
});

test('the next time is always ahead, also inside the hour of a change', async () => {
  const changes = [
    ['America/New_York', '2027-11-07T06:00Z'],
    ['America/New_York', '2027-03-14T07:00Z'],
    ['Europe/Paris', '2027-10-31T01:00Z'],
    ['Australia/Lord_Howe', '2027-04-03T15:00Z'],
  ];
  const crons = fc.constantFrom('* * * * *', '*/15 * * * *', '30 1 * * *', '30 2 * * *', '45 * * * *');
  await fc.assert(
    fc.property(
      fc.constantFrom(...changes),
      crons,
      fc.integer({ min: -130, max: 130 }),
      ([timeZone, at], cron, minutes) => {
        const now = Date.parse(at) + minutes * MINUTE;
        expect(nextTime({ kind: 'cron', cron, timeZone }, now)).toBeGreaterThan(now);
      },
    ),
    { seed: 8, numRuns: 400 },
  );
});

test('however the clock jumps, no time runs twice', async () => {
  await fc.assert(
    fc.property(fc.array(fc.integer({ min: 0, max: 600 })), (minutes) => {
      const times = minutes.map((minute) => Date.parse('2027-11-07T02:00Z') + minute * MINUTE);
      const runs = runsAt(scheduleAt('2027-11-07T02:00Z', '*/20 * * * *'), times);
      expect(runs).toEqual([...new Set(runs)].sort());
    }),
    { seed: 8 },
  );
});

test('a long sleep gives one late run, and a time that comes during a run is skipped', () => {
  const schedule = scheduleAt('2027-01-01T00:10Z', '0 * * * *', 'UTC');
  const look = (time) => Object.assign(schedule, advance(schedule, Date.parse(time))).runs;
  expect(look('2027-01-03T10:20Z')).toMatchObject([
    { outcome: 'running', note: expect.stringContaining('late') },
  ]);
  expect(look('2027-01-03T10:59Z')).toHaveLength(1);
  look('2027-01-03T11:00Z');
  expect(look('2027-01-03T12:00Z').map(({ outcome }) => outcome)).toEqual(['skipped', 'running']);
});

test('an interval reads back as it is written', async () => {
  await fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 3e6 }),
      (seconds) => parseInterval(formatInterval(seconds)) === seconds,
    ),
    { seed: 8 },
  );
  expect(['1h30m', ' 1.5 m'].map(parseInterval)).toEqual([5400, 90]);
  for (const text of ['10', '-1s', '5x', '']) expect(() => parseInterval(text)).toThrow('not an interval');
});

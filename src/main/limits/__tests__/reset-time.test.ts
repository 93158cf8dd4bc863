import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readResetTime } from '../reset-time.ts';

const read = async (words, writtenAt, zone = 'UTC') => {
  const moment = await readResetTime(words, Date.parse(writtenAt), async () => zone);
  return moment && new Date(moment).toISOString().replace(':00.000Z', 'Z');
};

test.for([
  ['2:52am (Asia/Kolkata)', '2027-01-04T20:22Z', 'UTC', '2027-01-04T21:22Z'],
  ['12am (UTC)', '2027-01-04T20:22Z', 'Asia/Tokyo', '2027-01-05T00:00Z'],
  ['12:30 PM.', '2027-01-04T06:00Z', '+0530', '2027-01-04T07:00Z'],
  ['Jan 8th, 2027 1:52 AM.', '2027-01-04T20:22Z', 'Asia/Kolkata', '2027-01-07T20:22Z'],
  ['Jan 2, 3pm (Europe/Paris)', '2026-12-30T10:00Z', 'UTC', '2027-01-02T14:00Z'],
  ['Mar 29, 9am (Europe/Paris)', '2027-03-25T10:00Z', 'UTC', '2027-03-29T07:00Z'],
  ['3pm', '2027-01-04T15:02Z', 'UTC', '2027-01-04T15:00Z'],
  ['3pm (Nowhere/Else)', '2027-01-04T10:00Z', 'UTC', null],
  ['13pm', '2027-01-04T10:00Z', 'UTC', null],
  ['soon', '2027-01-04T10:00Z', 'UTC', null],
])('"%s", written at %s in %s, is %s', async ([words, writtenAt, zone, moment]) => {
  expect(await read(words, writtenAt, zone)).toBe(moment);
});

test('a time that a clock shows is read back, but for the hour that a change of the clocks repeats', async () => {
  const zones = fc.constantFrom('America/New_York', 'Europe/London', 'Asia/Kathmandu', 'Pacific/Kiritimati');
  const minutes = (min, max) => fc.integer({ min, max }).map((count) => count * 60_000);
  const format = { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' };
  const property = fc.asyncProperty(
    zones,
    minutes(30e6, 31e6),
    minutes(0, 10_000),
    async (timeZone, at, wait) => {
      const show = (moment) =>
        new Date(moment).toLocaleString('en-US', { timeZone, ...format }).replace(/\s/g, ' ');
      const moment = await readResetTime(show(at + wait), at, async () => timeZone);
      expect(show(moment)).toBe(show(at + wait));
      expect([0, 3_600_000]).toContain(at + wait - moment);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

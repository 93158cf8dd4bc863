import { PassThrough } from 'node:stream';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readJsonLines } from '../json-lines.ts';
import { parsePs, selectFamily } from '../process-tree.ts';
import { runProbe } from '../run-probe.ts';

test('messages survive being cut at any byte', async () => {
  const values = fc.array(fc.record({ text: fc.string({ unit: 'binary' }) }, { noNullPrototype: true }));
  await fc.assert(
    fc.asyncProperty(values, fc.integer({ min: 1, max: 9 }), async (messages, step) => {
      const stream = new PassThrough();
      const received = [];
      readJsonLines(stream, (message) => received.push(message));
      const bytes = Buffer.from(messages.map((message) => `${JSON.stringify(message)}\n`).join(''));
      for (let start = 0; start < bytes.length; start += step)
        stream.write(bytes.subarray(start, start + step));
      await new Promise((resolve) => stream.end().on('end', resolve));
      expect(received).toEqual(messages);
    }),
    { seed: 13 },
  );
});

test("a family is found in the listing of macOS's ps, without strangers, zombies or the spared", () => {
  const row = (pid, parent, group, state, rest) =>
    `  ${pid}  ${parent}  ${group} ${state}  Sat Jan  2 10:00:00 2027 ${rest}`;
  const listing = [
    row(10, 1, 10, 'Ss', 'agent HOME=/h MARK=a'),
    row(11, 10, 11, 'S+', 'child'),
    row(12, 1, 11, 'S', 'orphan'),
    row(13, 10, 10, 'Z', '<defunct>'),
    row(14, 10, 14, 'S', 'keeper'),
    row(15, 14, 15, 'S', 'other-agent MARK=ab'),
    row(16, 1, 16, 'S', 'reused-pid'),
  ].join('\n');
  const family = selectFamily(parsePs(listing, 'MARK=a'), { spared: [14] }, new Map([[16, 'earlier']]));
  expect(family.map(({ pid }) => pid)).toEqual([10, 11, 12]);
});

test.for([
  ['sleep 60', 200, /did not answer within 0.2 seconds/],
  ['yes', 20_000, /printed too much/],
  ['echo why >&2; exit 4', 20_000, /code 4 and no answer \(why\)/],
])('a probe of "%s" fails with its cause', async ([script, timeoutMs, cause]) => {
  const target = { file: '/bin/sh', env: { PATH: '/usr/bin:/bin' }, cwd: '/', timeoutMs };
  await expect(runProbe(target, { args: ['-c', script], read: () => undefined })).rejects.toThrow(cause);
});

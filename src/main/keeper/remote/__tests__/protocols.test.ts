import { PassThrough } from 'node:stream';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ControlClient } from '../control-client.ts';
import { Replies } from '../replies.ts';
import { SideShell } from '../side-shell.ts';

const RUNS = { seed: 1, numRuns: 100 };
const bytes = fc.uint8Array({ maxLength: 200 }).map((value) => Buffer.from(value));
const cuts = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1 });

function fakeChannel() {
  const { promise: ended, resolve: kill } = Promise.withResolvers();
  const channel = { stdin: new PassThrough(), stdout: new PassThrough(), ended, kill };
  const feed = (stream, sizes = [stream.length]) => {
    for (let at = 0, turn = 0; at < stream.length; turn++) {
      const end = at + sizes[turn % sizes.length];
      channel.stdout.emit('data', stream.subarray(at, end));
      at = end;
    }
  };
  return { channel, feed };
}

const outputLine = (chunk) =>
  `%extended-output %3 0 : ${chunk.toString('latin1').replace(/[\0-\x1f\\]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`)}\n`;

test("a pane's bytes and a command's answer come through control mode, however it is cut", async () => {
  await fc.assert(
    fc.asyncProperty(bytes, bytes, cuts, async (before, after, sizes) => {
      const { channel, feed } = fakeChannel();
      const seen = [];
      const client = new ControlClient(channel, {
        output: (pane, data) => seen.push([pane, data]),
        notice: () => {},
      });
      const answer = client.run(['one', 'two'], () => seen.push('answer'));
      const forged = ['%end 1 2 1', '%extended-output %3 0 : x'];
      const blocks = `%begin 1 6 0\n%end 1 6 0\n%begin 1 7 1\n${forged.join('\n')}\n%end 1 7 1\n%begin 1 8 1\n%end 1 8 1\n`;
      feed(Buffer.from(outputLine(before) + blocks + outputLine(after), 'latin1'), sizes);
      expect(await answer).toEqual([forged, []]);
      expect(seen).toEqual([['%3', before], 'answer', ['%3', after]]);
    }),
    RUNS,
  );
});

test('a failed command ends its list, and a lost link ends what waits', async () => {
  const { channel, feed } = fakeChannel();
  const client = new ControlClient(channel, {});
  const answers = Promise.allSettled([client.run(['a', 'b']), client.run(['c']), client.run(['d'])]);
  feed(Buffer.from('%begin 1 1 1\nno pane\n%error 1 1 1\n%begin 1 2 1\nyes\n%end 1 2 1\n'));
  channel.kill();
  expect(await answers).toMatchObject([
    { reason: { message: 'tmux said: no pane' } },
    { value: [['yes']] },
    { reason: { code: 'disconnected' } },
  ]);
});

test("the side shell's answers keep their parts, however they are cut", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.array(bytes, { minLength: 1 }), { minLength: 1 }),
      cuts,
      async (answers, sizes) => {
        const { channel, feed } = fakeChannel();
        const side = new SideShell(channel);
        const asked = Promise.all(answers.map(() => side.ask('script', 'verb')));
        const sent = channel.stdin.read(channel.stdin.readableLength).toString();
        const [, boundary, end] = /^boundary=(\S+)\n.* (\S+)\n/.exec(sent);
        const text = answers.map(
          (parts) => parts.map((part) => part.toString('latin1')).join(boundary) + end,
        );
        feed(Buffer.from(text.join(''), 'latin1'), sizes);
        expect(await asked).toEqual(answers);
        channel.kill();
      },
    ),
    RUNS,
  );
});

test.for([
  ['3.3a', '\x1b[?2004;1$y\x1b[?2026;2$y'],
  ['3.6a', '\x1b[?2026;2$y'],
  ['next-3.7', '\x1b[?2026;2$y'],
])('under tmux %s the mirror answers only what tmux does not', async ([version, expected]) => {
  let sent = '';
  const replies = new Replies((data) => {
    sent += data;
  });
  for (const reply of ['\x1b[?0u', '\x1b[?1;2c', '\x1b[?2004;1$y', '\x1b[?2026;2$y'])
    replies.add(reply, version);
  await expect.poll(() => sent).toBe(expected);
});

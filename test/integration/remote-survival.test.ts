import { test } from '../support/vitest.ts';
import { killHard } from './fake-agent/index.ts';
import { remoteHost } from './fake-agent/remote.ts';

const conversation = (number) => `${String(number).padStart(8, '0')}-0000-4000-8000-000000000000`;

// Both spend most of their time waiting for ssh's timers.
test.concurrent('twenty cuts, some across restarts, leave one process, and everything catches up', async ({
  world,
  skip,
  expect,
}) => {
  const host = await remoteHost({ skip, expect }, world);
  const { remote } = host;
  const id = await host.launch('claude');
  const agent = host.agent(id);
  const { pid } = await agent.seen();
  const rows = [];

  for (let cut = 1; cut <= 20; cut++) {
    // Output goes on right through the cut and the return.
    const speak = (word) => {
      const fresh = Array.from({ length: 10 }, (_, at) => `cut ${cut} ${word} ${at}`);
      rows.push(...fresh);
      return agent.write(`\r\n${fresh.join('\r\n')}`);
    };
    await speak('before');
    remote.proxy.cut();
    await host.becomes(id, { state: 'disconnected', pid });
    if (cut === 1) await expect(host.call('sessions.resume', { id })).rejects.toThrow('already running');
    if (cut % 7 === 0) await world.killEverything();
    else if (cut % 5 === 0) await killHard((await world.reins.status()).pid);
    const state = cut % 2 ? 'working' : 'idle';
    await agent.switchTo(conversation(cut), 'clear');
    await agent.report(state);
    await speak('during');
    if (cut % 7 === 0 || cut % 5 === 0) {
      await host.restart();
      await host.becomes(id, { state: 'disconnected' });
    }
    remote.proxy.restore();
    await speak('after');
    await host.becomes(id, { state, pid, nativeId: conversation(cut) });
    await host.shows(id, rows.at(-1));
    expect((await host.read(id, true)).match(/^cut .*/gm)).toEqual(rows);
  }
  expect(host.pidsOf(id)).toEqual([pid]);
  expect((await agent.seen()).input).toBe('');

  await agent.submit('a turn');
  await host.becomes(id, { title: 'a turn', state: 'idle' });
  await remote.reboot();
  await host.becomes(id, { state: 'exited', end: { reason: 'interrupted' } });
  expect(await host.read(id)).toContain(rows.at(-1));
  await host.call('sessions.resume', { id });
  await host.becomes(id, { state: 'idle' });
  expect((await agent.seen()).args.slice(0, 2)).toEqual(['--resume', conversation(20)]);
});

test.concurrent('through a stalled link agents run on, and input, exits, stops and removals stay honest', async ({
  world,
  skip,
  expect,
}) => {
  const host = await remoteHost({ skip, expect }, world);
  const { remote } = host;
  const ids = await Promise.all([1, 2, 3, 4].map(() => host.launch('claude')));
  const [busy, leaving, stopped, removed] = ids;
  const shell = await host.launch('shell');
  for (const id of [...ids, shell]) await host.becomes(id, { state: 'idle' });
  await host.agent(busy).behave('hold');
  await host.call('sessions.send', { id: busy, text: 'first' });
  await host.becomes(busy, { state: 'working' });
  await host.call('sessions.send', {
    id: shell,
    text: 'cd; until [ -e go ]; do sleep 0.1; done; seq 4000000; touch done',
  });

  remote.proxy.stall();
  const doubtful = host.call('sessions.send', { id: shell, text: 'true' });
  // Far more than the link's buffers hold.
  remote.sh('touch go');
  await expect.poll(() => remote.sh('ls')).toContain('done');
  await host.agent(busy).switchTo(conversation(1), 'clear');
  // A clock that is a year behind must not make this old news.
  remote.sh('touch -d "1 year ago" .local/state/reins/*/launches/$1-*/spool/*', busy);
  await host.agent(busy).behave('answer');
  await host.agent(busy).finish();
  await host.agent(leaving).write('\r\nlast words');
  await host.agent(leaving).exit(7);

  await host.becomes(busy, { state: 'disconnected' });
  expect(await doubtful).toMatchObject({ outcome: 'unconfirmed' });
  await host.becomes(shell, {
    detail: expect.stringContaining('The last keys before that may not have arrived.'),
  });
  const queued = await host.call('sessions.send', { id: busy, text: 'second' });
  expect(queued).toEqual({ outcome: 'queued', reason: 'Claude Code is disconnected.' });
  await expect(host.call('sessions.stop', { id: stopped })).rejects.toThrow('may still be running');
  await host.becomes(stopped, { state: 'disconnected', detail: expect.stringContaining('will be stopped') });
  await expect(host.call('sessions.remove', { id: removed })).rejects.toThrow('Remove it again');
  await host.call('sessions.remove', { id: removed });
  expect([await host.session(removed), host.pidsOf(removed).length]).toEqual([undefined, 1]);
  await killHard((await world.reins.status()).pid);
  await host.restart();

  remote.proxy.restore();
  await host.becomes(busy, { state: 'idle', queued: 0, nativeId: conversation(1) });
  expect((await host.agent(busy).seen()).prompts).toEqual(['first', 'second']);
  await host.shows(shell, '4000000');
  await host.becomes(leaving, { end: { reason: 'exited', message: 'Claude Code exited with code 7.' } });
  expect(await host.read(leaving)).toContain('last words');
  await host.becomes(stopped, { end: { reason: 'stopped' } });
  await expect.poll(() => [stopped, removed].flatMap(host.pidsOf)).toEqual([]);
  for (const id of [busy, shell]) await host.call('sessions.stop', { id });
  await expect.poll(() => remote.sh('ls .local/state/reins/*/launches')).toBe('');
});

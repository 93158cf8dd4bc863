import { execFileSync } from 'node:child_process';
import { expect } from 'vitest';
import { until } from '../support/until.ts';
import { fakeAgent, killHard, test } from './fake-agent/index.ts';

const promptsOf = async (agent) => (await agent.seen()).prompts;

test('a queue is edited and cancelled, and what outlives its launch waits to be released', async ({
  world,
  launch,
}) => {
  const { reins } = world;
  const [agent, other] = [await launch(), await launch()];
  const queue = async () => JSON.parse(await reins('queue', 'ls', agent.id, '--json'));
  await agent.behave('hold');
  await reins.send(agent.id, 'work');
  await reins.send(agent.id, 'one');
  expect((await reins.attempt('send', `${other.id},nobody`, 'none')).stderr).toContain('"nobody"');
  await reins.send(`${agent.id},${other.id},${other.id.slice(0, 8)}`, 'two');
  await reins.send(agent.id, 'three');
  expect(await promptsOf(other)).toEqual(['two']);

  const [one, two] = await queue();
  await reins('queue', 'edit', agent.id, one.id, '-one, changed');
  await reins('queue', 'cancel', agent.id, two.id);
  await agent.finish();
  await expect.poll(() => promptsOf(agent)).toEqual(['work', '-one, changed']);
  expect((await reins.attempt('queue', 'edit', agent.id, one.id, 'late')).stderr).toContain(
    'may have been sent',
  );

  await reins('stop', agent.id);
  expect((await reins.attempt('resume', agent.id)).stderr).toContain('held in its queue');
  await reins.wait(agent.id, 'idle');
  expect(await queue()).toMatchObject([{ text: 'three', standing: 'held' }]);
  expect(await promptsOf(agent)).toEqual([]);
  await reins('queue', 'release', agent.id, '--all');
  await expect.poll(() => promptsOf(agent)).toEqual(['three']);
});

test('a key makes a launch and a send happen once, at the same time and after a crash', async ({
  world,
  launch,
}) => {
  const { reins } = world;
  const [agent, twin] = await Promise.all([0, 1].map(() => launch('claude', '--key=k', '--prompt=go on')));
  expect(twin.id).toBe(agent.id);
  const send = (text) => reins.attempt('send', agent.id, text, '--key=k');
  await Promise.all([send('second'), send('second')]);

  await killHard((await reins.status()).pid);
  expect(await reins.run('claude', '--key=k', '--prompt=go on')).toBe(agent.id);
  expect(await send('second')).toMatchObject({ code: 0 });
  expect(await send('other')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('a different prompt'),
  });
  await expect(reins.run('claude', '--key=k')).rejects.toThrow('a different launch');
  await reins.wait(agent.id, 'idle');
  expect(await promptsOf(agent)).toEqual(['go on', 'second']);
  expect(await reins.ls()).toHaveLength(1);
});

test('a resume on another branch says so first', async ({ world, launch }) => {
  const { reins } = world;
  const agent = await launch('claude', '--prompt=go on');
  await reins.wait(agent.id, 'idle');
  await reins('stop', agent.id);
  execFileSync('git', ['switch', '--quiet', '--create', 'other'], { cwd: world.project, env: world.env });

  const moved = 'was on the branch "main", and is now on "other"';
  expect(await reins.attempt('resume', agent.id)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(moved),
  });
  expect(await agent.state()).toBe('exited');
  expect(await reins.attempt('resume', agent.id, '--yes')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining(moved),
  });
  await reins('stop', agent.id);
  expect(await reins.attempt('resume', agent.id)).toMatchObject({ code: 0, stderr: '' });
});

test('run --wait prints the answer alone, and has an exit code for each setback', async ({
  world,
  launch,
}) => {
  const { reins } = world;
  world.env.FAKE_SLOW_START = '1';
  const known = [(await launch()).id];
  async function runAndWait(act, ...flags) {
    const running = reins.attempt('run', 'claude', '--prompt=go', '--wait', ...flags);
    const { id } = await until('the session', async () =>
      (await reins.ls()).find(({ id }) => !known.includes(id)),
    );
    known.push(id);
    const agent = fakeAgent(world, id);
    await agent.behave('hold');
    await agent.start();
    await act(agent);
    return running;
  }

  const answer = 'It is 42.\n\n- é';
  expect(
    await runAndWait(async (agent) => {
      await agent.hook('Stop', { last_assistant_message: answer });
      await agent.report('done');
    }),
  ).toMatchObject({ code: 0, stdout: `${answer}\n` });
  expect(await reins('read', known.at(-1), '--answer')).toBe(answer);
  expect(await runAndWait((agent) => agent.report('blocked'))).toMatchObject({ code: 3, stdout: '' });
  expect(await runAndWait((agent) => agent.exit(0))).toMatchObject({ code: 6, stdout: '' });
  expect(await runAndWait(() => {}, '--timeout=0.2')).toMatchObject({ code: 7, stdout: '' });
});

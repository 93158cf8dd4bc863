import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { hostApi, isAlive, killHard, test } from './fake-agent/index.ts';

const OTHER = 'bbbbbbbb-0000-4000-8000-000000000000';
const after = (args, flag) => args[args.indexOf(flag) + 1];

test('a switch of conversation survives a power cut right after its hook, even with no host running', async ({
  world,
  launch,
}) => {
  const agent = await launch('claude', '--prompt', 'first words', '--model', 'opus');
  await world.reins('quit');
  await agent.switchTo(OTHER, 'clear');
  await agent.submit('second words');
  await world.killEverything();

  expect(await agent.session()).toMatchObject({
    nativeId: OTHER,
    title: 'second words',
    end: { reason: 'interrupted' },
    held: 0,
  });
  expect(await world.reins('resume', agent.id)).toBe(agent.id);
  const { args, prompts } = await agent.seen();
  expect([after(args, '--resume'), after(args, '--model'), prompts]).toEqual([OTHER, 'opus', []]);
});

test('a nested agent, a wrong token and a malformed payload change neither id nor state', async ({
  world,
  launch,
}) => {
  const agent = await launch();
  await agent.behave('hold');
  await world.reins.send(agent.id, 'work');
  // Without reports, hooks alone decide the state.
  await agent.report('clear');
  await expect.poll(agent.session).toMatchObject({ state: 'working', evidence: 'hook' });
  const { nativeId } = await agent.session();

  for (const how of [{ nested: true }, { env: { REINS_TOKEN: 'wrong' } }]) {
    expect(await agent.hook('SessionStart', { session_id: OTHER, source: 'startup' }, how)).toBe(0);
    expect(await agent.hook('Stop', { session_id: OTHER }, how)).toBe(0);
  }
  await agent.hook('Stop', '{"session_id": ');
  await agent.hook('SessionStart', { session_id: '../../*' });
  await agent.hook('UserPromptSubmit', { session_id: '--flag', permission_mode: 'plan' });
  await expect.poll(agent.session).toMatchObject({ policy: 'plan' });
  expect(await agent.session()).toMatchObject({ nativeId, state: 'working' });
});

test('hooks succeed with no host, and even with no forwarder', async ({ world, launch }) => {
  const agent = await launch();
  await world.reins('quit');
  expect(await agent.hook('PermissionRequest')).toBe(0);
  expect(await agent.hook('PermissionRequest', {}, { env: { REINS_HOOK: '/nowhere' } })).toBe(0);
});

test('a full journal stays bounded and still keeps the latest conversation', async ({ world, launch }) => {
  const agent = await launch();
  await world.reins('quit');
  const spool = join((await agent.seen()).env.REINS_HOOK, '../spool');
  for (let index = 0; index < 1000; index++) writeFileSync(join(spool, `${index}.Stop`), 'filler');
  const before = readdirSync(spool).length;
  for (const id of ['one', 'two', OTHER]) await agent.switchTo(id, 'clear');
  expect(readdirSync(spool)).toHaveLength(before + 1);
  expect((await agent.session()).nativeId).toBe(OTHER);
  expect(readdirSync(spool)).toEqual([]);
});

test('after a keeper crash a session shows its last screen, and a survivor ends before it resumes', async ({
  world,
  launch,
}) => {
  const agent = await launch('claude', '--prompt', 'hello there');
  await agent.ignoreHangUp();
  await agent.draft('last words');
  const { pid, nativeId } = await agent.session();
  await expect
    .poll(() => readdirSync(join(world.dataFolder, 'sessions', agent.id)))
    .toContain('terminal.json.gz');
  await world.reins.wait(agent.id, 'idle');
  process.kill((await world.reins.status()).keeperPids[0], 'SIGTERM');

  await world.reins.wait(agent.id, 'exited');
  expect(await world.reins.read(agent.id)).toContain('last words');
  expect(isAlive(pid)).toBe(true);
  await world.reins('resume', agent.id);
  await expect.poll(() => isAlive(pid)).toBe(false);
  expect(after((await agent.seen()).args, '--resume')).toBe(nativeId);
});

test('a keeper that does not answer is not taken for dead', async ({ world, launch }) => {
  const agent = await launch();
  const { pid } = await agent.session();
  const [keeper] = (await world.reins.status()).keeperPids;
  await world.reins('quit');
  process.kill(keeper, 'SIGSTOP');
  expect(await agent.state()).toBe('disconnected');
  await expect(world.reins('resume', agent.id)).rejects.toThrow(/already running/);
  process.kill(keeper, 'SIGCONT');
  await expect.poll(agent.session).toMatchObject({ state: 'idle', pid });
});

test('an exit while no host runs is reported with its code', async ({ world, launch }) => {
  const agent = await launch();
  await world.reins('quit');
  await agent.exit(3);
  await expect.poll(world.pids).toEqual([]);
  expect((await agent.session()).end).toMatchObject({
    reason: 'exited',
    message: 'Claude Code exited with code 3.',
  });
});

test('a lost transcript is said so, and a fresh start happens only when asked', async ({ world, launch }) => {
  const agent = await launch('claude', '--prompt', 'hello there');
  await world.reins.wait(agent.id, 'idle');
  const { nativeId } = await agent.session();
  await world.reins('stop', agent.id);
  rmSync(join(world.home, '.claude/projects'), { recursive: true });

  await expect(world.reins('resume', agent.id)).rejects.toThrow(/no longer has conversation.*--fresh/);
  expect(await agent.session()).toMatchObject({ state: 'exited', nativeId });
  await world.reins('resume', agent.id, '--fresh');
  expect(after((await agent.seen()).args, '--session-id')).not.toBe(nativeId);
});

test('a conversation has one live process', async ({ world, launch }) => {
  const first = await launch('claude', '--prompt', 'hello there');
  await world.reins.wait(first.id, 'idle');
  const { nativeId, pid } = await first.session();
  const second = await launch();
  await second.ignoreHangUp();
  await second.switchTo(nativeId, 'resume');
  await world.reins.wait(second.id, 'exited');
  expect((await second.session()).end.message).toMatch(/open in "hello there"/);
  expect(await first.session()).toMatchObject({ state: 'idle', pid });
  await expect(world.reins('resume', second.id)).rejects.toThrow(/open in "hello there"/);

  await world.reins('stop', first.id);
  const api = await hostApi(world);
  const races = await Promise.allSettled(
    [first, second, first, second].map(({ id }) => api.call('sessions.resume', { id })),
  );
  expect(races.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
});

test('nothing is typed into an agent that is slow to come back', async ({ world, launch }) => {
  const agent = await launch('claude', '--prompt', 'hello there');
  await agent.behave('hold');
  await world.reins.send(agent.id, 'work');
  await world.reins.send(agent.id, 'queued before the crash');
  await world.killEverything();
  expect((await agent.session()).held).toBe(1);

  await world.reins('quit');
  world.env.FAKE_SLOW_START = '1';
  await world.reins('resume', agent.id);
  await killHard((await world.reins.status()).pid);
  expect(await agent.state()).toBe('starting');
  await agent.start();
  await world.reins.wait(agent.id, 'idle');

  const { pid, keeperPids } = await world.reins.status();
  expect(await agent.seen()).toMatchObject({ input: '', prompts: [] });
  const listed = [pid, ...keeperPids, (await agent.session()).pid].sort();
  await expect.poll(() => world.pids().sort()).toEqual(listed);
});

test.for([
  ['a ceiling in the settings', ({ settings }) => settings({ maxPolicy: 'ask' })],
  ['leaving the mode in the CLI', ({ agent }) => agent.hook('Stop', { permission_mode: 'default' })],
  ['a narrower default', ({ settings }) => settings({})],
])('a bypass revoked by %s stays revoked on resume', async ([, revoke], { world, launch }) => {
  const settings = (value) => writeFileSync(join(world.dataFolder, 'settings.json'), JSON.stringify(value));
  settings({ defaultPolicy: 'unrestricted' });
  const agent = await launch('claude', '--prompt', 'hello there', '--model', 'opus');
  expect((await agent.seen()).args).toContain('--dangerously-skip-permissions');
  await revoke({ agent, settings });
  await world.killEverything();

  await world.reins('resume', agent.id);
  const { args, prompts } = await agent.seen();
  expect(args).not.toContain('--dangerously-skip-permissions');
  expect([after(args, '--permission-mode'), after(args, '--model'), prompts]).toEqual(['manual', 'opus', []]);
});

test('a hook cannot widen the policy of the next resume', async ({ world, launch }) => {
  const agent = await launch();
  await agent.hook('Stop', { permission_mode: 'bypassPermissions' });
  await world.reins('stop', agent.id);
  await world.reins('resume', agent.id);
  expect(after((await agent.seen()).args, '--permission-mode')).toBe('manual');
});

test('a shell comes back under its old text', async ({ world }) => {
  await world.reins('project', 'add', '.');
  const id = await world.reins.run('shell');
  await world.reins.send(id, 'expr 40 + 2; exit');
  await world.reins.wait(id, 'exited');
  await world.reins('resume', id);
  expect((await world.reins.session(id)).state).not.toBe('exited');
  expect(await world.reins.read(id, '--all')).toMatch(/^42$/m);
});

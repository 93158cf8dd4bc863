import { expect } from 'vitest';
import { hostApi, killHard, test } from './fake-agent/index.ts';

const HUNDRED_LINES = Array.from({ length: 100 }, (_, index) => `line ${index}`).join('\n');

test('100 lines are one submission, to an idle agent and to a busy one across a restart', async ({
  world,
  launch,
}) => {
  const agent = await launch();
  await agent.behave('hold');
  expect(await world.reins.attempt('send', agent.id, HUNDRED_LINES)).toEqual({
    code: 0,
    stdout: '',
    stderr: '',
  });
  expect(await agent.state()).toBe('working');
  expect((await world.reins.attempt('send', agent.id, `${HUNDRED_LINES}!`)).stderr).toBe(
    'Queued. Claude Code is working.\n',
  );
  await world.reins.send(agent.id, '-x');

  await killHard((await world.reins.status()).pid);
  expect((await agent.session()).queued).toBe(2);
  await agent.behave('answer');
  await agent.finish();
  await world.reins.wait(agent.id, 'idle');
  expect((await agent.seen()).prompts).toEqual([HUNDRED_LINES, `${HUNDRED_LINES}!`, '-x']);
});

test('a send to an agent that is still starting waits for it', async ({ world, launch }) => {
  world.env.FAKE_SLOW_START = '1';
  const agent = await launch();
  const sending = world.reins.attempt('send', agent.id, HUNDRED_LINES);
  await expect.poll(agent.session).toMatchObject({ queued: 1 });
  expect((await agent.seen()).input).toBe('');
  await agent.start();
  expect(await sending).toMatchObject({ code: 0, stderr: '' });
  expect((await agent.seen()).prompts).toEqual([HUNDRED_LINES]);
});

test('nothing is written while a draft or a dialog shows', async ({ world, launch }) => {
  const agent = await launch();
  await agent.draft('my own words');
  await expect.poll(() => world.reins.read(agent.id)).toContain('my own words');
  expect((await world.reins.attempt('send', agent.id, 'one')).stderr).toMatch(/Queued.*not empty/);
  await agent.report('blocked');
  await agent.draft('');
  await world.reins.wait(agent.id, 'needs-you');
  expect((await world.reins.attempt('send', agent.id, 'two')).stderr).toMatch(
    /Queued.*waiting for your answer/,
  );
  expect((await agent.seen()).input).toBe('');

  await agent.report('idle');
  await world.reins.wait(agent.id, 'idle');
  expect((await agent.seen()).prompts).toEqual(['one', 'two']);
});

test('text that the CLI does not take is unconfirmed, and only the user has it typed again', async ({
  world,
  launch,
}) => {
  const agent = await launch();
  await agent.behave('deaf');
  expect(await world.reins.attempt('send', agent.id, 'one')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Unconfirmed'),
  });

  await agent.draft('');
  const cutShort = world.reins.attempt('send', agent.id, 'two');
  await expect.poll(async () => (await agent.seen()).input).toContain('two');
  await killHard((await world.reins.status()).pid);
  expect((await cutShort).code).toBe(1);

  await agent.behave('answer');
  await agent.draft('');
  await world.reins.send(agent.id, 'three');
  await world.reins.wait(agent.id, 'idle');
  expect((await agent.seen()).input.match(/one|two|three/g)).toEqual(['one', 'two', 'three']);

  const api = await hostApi(world);
  const { items } = await api.call('inbox.list', { view: 'waiting' });
  expect(items.map(({ content }) => content.prompt)).toEqual(['one', 'two']);
  await api.call('inbox.answer', { id: items[0].id, answer: { action: 'drop' } });
  await api.call('inbox.answer', { id: items[1].id, answer: { action: 'resend' } });
  await expect.poll(async () => (await agent.seen()).prompts).toEqual(['three', 'two']);
});

test("a line sent to a shell waits behind the user's half-typed one", async ({ world }) => {
  await world.reins('project', 'add', '.');
  const id = await world.reins.run('shell');
  await world.reins.wait(id, 'idle');
  const api = await hostApi(world);
  await api.call('terminal.attach', { id, view: 1 });
  await api.call('terminal.input', { view: 1, data: 'expr 1 + 1' });
  await expect.poll(() => world.reins.read(id)).toContain('expr 1 + 1');
  expect(await api.call('sessions.send', { id, text: 'expr 2 + 2' })).toMatchObject({ outcome: 'queued' });
  await api.call('terminal.input', { view: 1, data: '\r' });
  await expect.poll(() => world.reins.read(id)).toMatch(/^2$.*^4$/ms);
});

test('a long line reaches a shell whole', async ({ world }) => {
  await world.reins('project', 'add', '.');
  const id = await world.reins.run('shell');
  await world.reins.send(id, `printf %s ${'x'.repeat(20_000)} | wc -c`);
  await expect.poll(() => world.reins.read(id)).toMatch(/^ *20000$/m);
});

test('wait fails on a timeout and when the session ends', async ({ world, launch }) => {
  const agent = await launch();
  const wait = (...flags) =>
    world.reins.attempt('wait', agent.id.slice(0, 6), '--for', 'working,error', ...flags);
  expect(await wait('--timeout', '0.2')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('The state is idle'),
  });
  const waiting = wait();
  await agent.exit(0);
  expect(await waiting).toMatchObject({ code: 1, stderr: expect.stringContaining('has ended') });
  await expect(world.reins.send(agent.id, 'hello')).rejects.toThrow(/Resume it first/);
});

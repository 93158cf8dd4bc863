import { expect } from 'vitest';
import { useFakeClock } from '../support/clock.ts';
import { reports } from '../support/inbox.ts';
import { FIRST_COMMIT, shIn } from '../support/worktrees.ts';
import { useOnlyFakeAgent } from './fake-agent/control.ts';
import { fakeAgent, killHard, test } from './fake-agent/index.ts';

/** Gives the function that sets the clock of the world's hosts. */
function fakeClock(world, start) {
  const setAhead = useFakeClock(world);
  const set = (time) => setAhead(Date.parse(time) - Date.now());
  set(start);
  return set;
}

const runsOf = async ({ reins }, id) => JSON.parse(await reins('schedule', 'runs', id, '--json'));
const outcomes = async (world, id) => (await runsOf(world, id)).map(({ outcome }) => outcome).join();
test('a schedule runs once for each time through a change of the clocks, sleep and kill -9, and never wider', async ({
  world,
}) => {
  const { reins } = world;
  useOnlyFakeAgent(world);
  shIn(world, world.project)(FIRST_COMMIT);
  const setClock = fakeClock(world, '2025-11-02T05:00Z');
  await reins('project', 'add', '.');
  const persona = (policy) =>
    reins('config', 'set', 'personas.night', JSON.stringify({ harness: 'claude', policy }));
  await persona('ask');
  const when = ['--cron=30 1 * * *', '--time-zone=America/New_York'];
  const id = await reins(
    'schedule',
    'add',
    '--persona=night',
    '--name=Nightly',
    '--prompt=Tidy up',
    '--worktree',
    ...when,
  );
  await persona('auto');
  const restart = async () => {
    await killHard((await reins.status()).pid);
    await reins.status();
  };

  // The host is killed as soon as it has recorded the run, at whatever step of the launch that is.
  setClock('2025-11-02T05:30Z');
  await restart();
  await restart();
  await expect.poll(() => outcomes(world, id)).toBe('finished');
  // It is half past one again.
  setClock('2025-11-02T06:30Z');
  await restart();
  expect(await outcomes(world, id)).toBe('finished');

  await persona('plan');
  setClock('2025-11-06T12:00Z');
  await expect.poll(() => outcomes(world, id)).toBe('finished,finished');
  expect((await runsOf(world, id))[0].note).toContain('started late');
  expect(JSON.parse(await reins('schedule', 'ls', '--json'))[0].nextAt).toBe(Date.parse('2025-11-07T06:30Z'));
  await expect
    .poll(() => reins.ls())
    .toMatchObject([
      { title: 'Nightly', state: 'exited', policy: 'ask', persona: 'night', branch: 'nightly' },
      { title: 'Nightly', state: 'exited', policy: 'plan', branch: 'nightly-2' },
    ]);
  expect(await reports(world)).toMatchObject([
    { title: 'Nightly: finished' },
    { title: 'Nightly: finished' },
  ]);
});

test('a run that cannot start is in the inbox, and three in a row pause the schedule', async ({ world }) => {
  const { reins } = world;
  useOnlyFakeAgent(world);
  await reins('project', 'add', '.');
  const add = (...flags) => reins.attempt('schedule', 'add', 'claude', '--prompt=Go', ...flags);
  expect(await add('--cron=61 * * * *')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not a cron'),
  });
  expect(await add('--cron=0 0 30 2 *')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('never comes'),
  });
  expect(await add('--cron=@daily', '--time-zone=Mars')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Mars'),
  });

  const id = (await add('--cron=0 0 29 2 *', '--policy=auto')).stdout.trim();
  await reins('config', 'set', 'maxPolicy', 'ask');
  for (const expected of ['failed', 'failed,failed', 'failed,failed,failed']) {
    await reins('schedule', 'run', id);
    await expect.poll(() => outcomes(world, id)).toBe(expected);
  }
  expect((await reports(world))[0]).toMatchObject({
    title: 'Go: failed, and paused after 3 failures',
    markdown: expect.stringContaining('wider than your settings allow'),
  });
  expect(await reins('schedule', 'ls')).toContain('paused');
});

test('a loop skips its times while a run goes on, keeps one report, and ends with its session', async ({
  world,
}) => {
  const { reins } = world;
  useOnlyFakeAgent(world);
  await reins('project', 'add', '.');
  const agent = fakeAgent(world, await reins.run('claude'));
  await agent.behave('hold');
  const id = await reins('loop', agent.id, 'Look again', '--every=5s');
  await reins('schedule', 'run', id);
  await expect.poll(async () => (await agent.seen()).prompts).toEqual(['Look again']);
  await killHard((await reins.status()).pid);
  await expect.poll(() => outcomes(world, id)).toBe('skipped,running');
  await reins('schedule', 'pause', id);
  expect((await agent.seen()).prompts).toHaveLength(1);

  for (const answer of ['First', 'Second']) {
    await agent.hook('Stop', { last_assistant_message: answer });
    await agent.report('done');
    await expect.poll(() => reports(world)).toMatchObject([{ markdown: answer }]);
    await reins('schedule', 'run', id);
    await reins.wait(agent.id, 'working');
  }
  await agent.hook('Stop', { permission_mode: 'bypassPermissions' });
  await agent.report('done');
  await expect
    .poll(async () => (await reins.attempt('schedule', 'run', id)).stderr)
    .toContain('was made under "ask"');

  await reins('rm', agent.id);
  expect(await reins('schedule', 'ls', '--json')).toBe('[]');
});

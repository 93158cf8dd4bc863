import { expect } from 'vitest';
import { killHard, test } from './fake-agent/index.ts';

async function outcome({ reins }, id) {
  const { code, stdout } = await reins.attempt('goal', 'wait', id, '--json');
  return { code, ...JSON.parse(stdout) };
}

const prompts = async (agent) => (await agent.seen()).prompts;

test("a goal goes on past the agent's claim and a crash of the host, until its command passes", async ({
  world,
  launch,
}) => {
  const { reins } = world;
  const agent = await launch();
  await agent.behave('hold');
  await reins(
    'goal',
    'start',
    agent.id,
    'Make it so',
    '--verify',
    'test -f done || { echo "no file \\033[31myet"; exit 3; }',
  );
  await expect.poll(() => prompts(agent)).toHaveLength(1);
  await agent.hook('Stop', { last_assistant_message: 'Done, and every test passes.' });
  await agent.report('done');
  await expect.poll(() => prompts(agent)).toHaveLength(2);
  expect((await prompts(agent))[1]).toMatch(
    /turn 2 of 10.*It exited with code 3.\nno file yet.*Make it so$/s,
  );

  await agent.report('blocked');
  expect(await outcome(world, agent.id)).toMatchObject({
    code: 3,
    outcome: 'waiting',
    note: 'The agent needs you.',
  });
  await killHard((await reins.status()).pid);
  world.write('project/done', '');
  await agent.finish();
  expect(await outcome(world, agent.id)).toMatchObject({ code: 0, outcome: 'completed', turns: 2 });
  expect(await prompts(agent)).toHaveLength(2);
  expect(JSON.parse(await reins('inbox', '--json'))).toMatchObject([
    { content: { title: 'Goal: completed, 2 turns' } },
  ]);
});

test('a goal that cannot pass stops at its turns or its time, and each other ending has its own outcome', async ({
  world,
  launch,
}) => {
  const { reins } = world;
  const agent = await launch();
  const start = async (...flags) => {
    const before = (await prompts(agent)).length;
    await reins('goal', 'start', agent.id, 'Try', '--verify=false', ...flags);
    await expect.poll(async () => (await prompts(agent)).length).toBeGreaterThan(before);
  };
  await start('--turns=3');
  expect(await outcome(world, agent.id)).toMatchObject({ code: 5, outcome: 'out-of-budget', turns: 3 });
  expect(await prompts(agent)).toHaveLength(3);

  await agent.behave('hold');
  await start();
  expect((await reins.attempt('goal', 'start', agent.id, 'Other', '--verify=true')).stderr).toContain(
    'has a goal already',
  );
  await reins('goal', 'cancel', agent.id);
  await agent.finish();
  expect(await outcome(world, agent.id)).toMatchObject({ code: 6, outcome: 'cancelled' });

  await start();
  await agent.report('error');
  expect(await outcome(world, agent.id)).toMatchObject({ code: 4, outcome: 'failed', turns: 1 });

  await start('--minutes=0.05');
  expect(await outcome(world, agent.id)).toMatchObject({ outcome: 'out-of-budget', note: 'Its time is up.' });
  await reins.wait(agent.id, 'exited');

  const shell = await reins.run('shell');
  expect((await reins.attempt('goal', 'start', shell, 'rm -rf x', '--verify=true')).stderr).toContain(
    'takes no prompts',
  );
});

import { rmSync } from 'node:fs';
import { expect } from 'vitest';
import { shIn } from '../support/worktrees.ts';
import { killHard, test } from './fake-agent/index.ts';

test('turns keep their numbers across a crash, and what changed unseen is left alone', async ({
  world,
  launch,
}) => {
  const { reins } = world;
  const sh = shIn(world, world.project);
  rmSync(`${world.project}/.git`, { recursive: true });
  const agent = await launch();
  await agent.behave('hold');
  async function turn(script, meanwhile) {
    await reins.send(agent.id, script);
    await meanwhile?.();
    sh(script);
    await agent.finish();
    await reins.wait(agent.id, 'idle');
  }

  await turn('echo 1 >seen', () =>
    expect(reins('rewind', agent.id, '1', '--yes')).rejects.toThrow('in a turn'),
  );
  await turn('echo 2 >unseen', async () => {
    await reins('rewind', agent.id);
    await killHard((await reins.status()).pid);
  });
  await turn('echo 3 >later');
  expect(JSON.parse(await reins('rewind', agent.id, '--json'))).toMatchObject(
    ['echo 1 >seen', 'echo 2 >unseen', 'echo 3 >later'].map((words, at) => ({
      turn: at + 1,
      words,
      state: 'done',
    })),
  );

  expect(await reins('rewind', agent.id, '1', '--yes')).toMatch(
    /Leave alone +unseen: Reins was not watching/,
  );
  expect(sh('ls')).toBe('unseen');
  expect((await reins.attempt('rewind', agent.id, '1', '--yes', '--include=seen')).code).toBe(2);
  await reins('rewind', agent.id, '1', '--yes', '--include=unseen');
  expect(sh('ls')).toBe('');
});

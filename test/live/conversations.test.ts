import { describe, expect } from 'vitest';
import { cases } from '../support/breadth.ts';
import { answerTo, ask, TOOL_FINISHED } from '../support/mock-model/script.ts';
import { test } from '../support/vitest.ts';
import { CLIS, converse, finished, launch, requestFor, requestsFor, resume, say } from './agents.ts';
import { coreScenario } from './core-scenario.ts';

test('six agents in one folder each resume their own conversation after every process is killed', async ({
  world,
}) => {
  const { reins } = world;
  await reins('project', 'add', world.project);
  const agents = await Promise.all(
    CLIS.flatMap((cli) =>
      ['amber', 'birch', 'coral'].map(async (word) => {
        const codeword = `${word} ${cli}`;
        return { codeword, id: await converse(world, cli, codeword) };
      }),
    ),
  );
  const identities = async () =>
    Object.fromEntries((await reins.ls()).map(({ id, nativeId }) => [id, nativeId]));
  const before = await identities();
  expect(new Set(Object.values(before)).size).toBe(6);

  await world.killEverything();

  expect((await reins.ls()).map(({ state }) => state)).toEqual(Array(6).fill('exited'));
  await Promise.all(agents.map(({ id }) => resume(world, id)));
  for (const [index, { id, codeword }] of agents.entries()) {
    const question = `recall ${index}`;
    expect(await say(world, id, question)).toEqual([codeword, question]);
    expect(requestsFor(world, codeword)).toHaveLength(1);
  }
  expect(await identities()).toEqual(before);
});

describe.for(cases(['claude'], ['codex']))('%s', (cli) => {
  test('works, takes a follow-up and resumes with its history', async ({ world }) => {
    await coreScenario(world, cli);
  });

  test('resumes the conversation that /clear began', async ({ world }) => {
    const id = await converse(world, cli, 'before');
    await world.reins('send', '--as-typed', id, '/clear');
    expect(await say(world, id, 'after')).toEqual(['after']);

    await world.killEverything();
    await resume(world, id);

    expect(await say(world, id, 'recall')).toEqual(['after', 'recall']);
  });

  test('never goes back to the cleared conversation unasked', async ({ world }) => {
    const { reins } = world;
    const id = await converse(world, cli, 'before');
    await reins('send', '--as-typed', id, '/clear');
    await expect.poll(() => reins.read(id)).not.toContain(answerTo('before'));
    await reins('stop', id);

    const { code, stderr } = await reins.attempt('resume', id);

    // Codex tells the new conversation's id only with its first prompt, so Reins has to ask.
    if (code !== 0) expect([cli, stderr]).toEqual(['codex', expect.stringContaining('conversation')]);
    else expect(await say(world, id, 'recall')).toEqual(['recall']);
  });

  test('resumes the conversation that /resume opened', async ({ world }) => {
    const { reins } = world;
    const other = await converse(world, cli, 'over there');
    const { nativeId } = await reins.session(other);
    await reins('stop', other);
    const id = await converse(world, cli, 'here');
    await reins('send', '--as-typed', id, `/resume ${nativeId}`);
    await finished(world, id, answerTo('over there'));
    await say(world, id, 'moved');
    expect(await reins.session(id)).toMatchObject({ nativeId });
    expect(await reins.attempt('resume', other), 'one process per conversation').toMatchObject({ code: 1 });

    await world.killEverything();
    await resume(world, id);

    expect(await say(world, id, 'recall')).toEqual(['over there', 'moved', 'recall']);
  });

  test('a fork shares the past and nothing after it, also across a crash', async ({ world }) => {
    const original = await converse(world, cli, 'the trunk');
    const fork = await world.reins('fork', original);
    await say(world, fork, 'left');
    await say(world, original, 'right');

    await world.killEverything();
    await Promise.all([resume(world, fork), resume(world, original)]);

    expect(await say(world, fork, 'recall one')).toEqual(['the trunk', 'left', 'recall one']);
    expect(await say(world, original, 'recall two')).toEqual(['the trunk', 'right', 'recall two']);
  });

  test('a session that was never prompted resumes, and not into its neighbour', async ({ world }) => {
    const id = await launch(world, cli);
    await world.reins.wait(id, 'idle');
    await converse(world, cli, 'neighbour');

    await world.killEverything();
    await resume(world, id);

    expect(await say(world, id, 'first words')).toEqual(['first words']);
  });
});

test('a nested claude takes over neither the identity nor the state of its parent', async ({ world }) => {
  const { reins, model } = world;
  // The child gets its parent's hooks as well as its environment. The tool then goes on after the child's Stop.
  const script = world.write(
    'nest',
    `#!/bin/sh
settings=$(ps -ww -o args= -p "$CLAUDE_PID" | sed -E 's/.*--settings[ =]([^ ]+).*/\\1/')
claude -p --settings "$settings" 'inner prompt' </dev/null && claude -p '${ask.hold('tool')}' </dev/null`,
    0o755,
  );
  world.write('.claude/settings.json', { permissions: { allow: [`Bash(${script})`] } });
  const id = await converse(world, 'claude', 'outer prompt');
  const { nativeId } = await reins.session(id);

  await reins.send(id, ask.shell(script));
  await requestFor(world, ask.hold('tool'));

  expect(requestsFor(world, 'inner prompt')).toHaveLength(1);
  expect(await reins.session(id)).toMatchObject({ nativeId, state: 'working' });
  model.release('tool');
  await finished(world, id, TOOL_FINISHED);
  await world.killEverything();
  await resume(world, id);
  expect(await say(world, id, 'recall')).toEqual(['outer prompt', ask.shell(script), 'recall']);
});

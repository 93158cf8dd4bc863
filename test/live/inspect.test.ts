import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { cases } from '../support/breadth.ts';
import { ask, TOOL_FINISHED } from '../support/mock-model/script.ts';
import { until } from '../support/until.ts';
import { test } from '../support/vitest.ts';
import { finished, launch } from './agents.ts';

const timelineOf = async ({ reins }, id) => JSON.parse(await reins('inspect', id, '--json'));

/** Gemini is left out: it writes a tool call down only once it is over. */
test.for(cases(['claude', 'codex', 'pi'], ['opencode', 'copilot']))(
  '%s: a tool call that a power cut ended is marked as never settled',
  async (cli, { world }) => {
    // Claude Code refuses the widest policy to root.
    const policy = cli === 'claude' ? [] : ['--policy=unrestricted', '--yes'];
    world.write('project/.claude/settings.local.json', { permissions: { allow: ['Bash'] } });
    const run =
      cli === 'codex' ? (cmd) => ask.tool('exec_command', { cmd, yield_time_ms: 30_000 }) : ask.shell;
    const id = await launch(world, cli, ...policy, `--prompt=${run('echo quick')}`);
    await finished(world, id, TOOL_FINISHED);
    await world.reins.send(id, run('touch begun; sleep 300'));
    await until('the command to begin', () => existsSync(join(world.project, 'begun')));
    const calls = async () => (await timelineOf(world, id)).entries.filter(({ kind }) => kind === 'tool');
    const expected = (outcome) => [
      { turn: 1, outcome: 'settled', text: expect.stringContaining('echo quick') },
      { turn: 2, outcome, text: expect.stringContaining('sleep 300') },
    ];
    await expect.poll(calls).toMatchObject(expected('running'));
    await world.killEverything();
    expect(await calls()).toMatchObject(expected('never settled'));
    expect(await world.reins('inspect', id)).toMatch(
      /## Turn 2\n[^#]*Tool call, \*\*never settled\*\*: .*sleep 300/,
    );
  },
);

test('a timeline has turns, approvals, waits and usage, and no secret', async ({ world }) => {
  const { reins } = world;
  world.env.DEPLOY_TOKEN = 'plain-words-only';
  const secrets = [world.env.DEPLOY_TOKEN, `ghp_${'a1B2'.repeat(9)}`];
  const id = await launch(world, 'claude', `--prompt=${ask.shell(`touch ${secrets.join(' ')}`)}`);
  const answer = async (kind, ...words) => {
    const waiting = async () => JSON.parse(await reins('inbox', '--waiting', '--json'));
    const item = await until(kind, async () =>
      (await waiting()).find(({ content }) => content.kind === kind),
    );
    await reins('answer', item.id, ...words);
    await reins.wait(id, 'idle');
  };
  await answer('approval', 'deny', `not with ${secrets[0]}`);
  await reins.send(id, ask.mcp('ask_user', { question: 'Which tree?' }));
  await answer('question', 'reply', 'Cedar');

  const { entries, usage } = await timelineOf(world, id);
  const ofKind = (kind) => entries.filter((entry) => entry.kind === kind);
  expect(ofKind('turn').map(({ turn }) => turn)).toEqual([1, 2]);
  expect(ofKind('delivery')).toMatchObject([{ outcome: 'done' }, { outcome: 'done' }]);
  expect(ofKind('approval')).toMatchObject([
    {
      text: 'Bash touch [redacted] [redacted]',
      outcome: 'denied with the reins command',
      note: 'not with [redacted]',
    },
  ]);
  expect(ofKind('wait').at(-1)).toMatchObject({ text: 'Which tree?', note: 'Cedar' });
  expect(usage.tokens.output).toBeGreaterThan(0);
  const markdown = await reins('inspect', id);
  for (const secret of secrets) expect(JSON.stringify(entries) + markdown).not.toContain(secret);
});

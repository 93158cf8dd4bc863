import { expect } from 'vitest';
import { hostApi } from '../integration/fake-agent/index.ts';
import { test } from '../support/vitest.ts';

test('Claude Code and Codex list their models, and Claude its agents, with no call to a model', async ({
  world,
}) => {
  world.write(
    '.claude/agents/reviewer.md',
    '---\nname: reviewer\ndescription: Reviews code.\n---\nYou are the canary reviewer.\n',
  );
  await world.reins('project', 'add', '.');
  const api = await hostApi(world);
  for (const harness of ['claude', 'codex']) await api.call('harnesses.discover', { harness });
  const [claude, codex] = (await api.call('state.get', {})).harnesses;
  expect([claude.discoveryProblem, codex.discoveryProblem]).toEqual([null, null]);
  expect(claude.roles).toContain('reviewer');
  expect(codex.models).toContainEqual(expect.stringMatching(/^gpt-/));
  expect(world.model.requests).toEqual([]);

  await api.call('sessions.launch', {
    project: 'project',
    profile: 'claude',
    role: 'reviewer',
    prompt: 'hello there',
  });
  await expect
    .poll(() => JSON.stringify(world.model.requests[0]?.body.system ?? ''))
    .toContain('canary reviewer');
});

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { hostApi } from '../integration/fake-agent/control.ts';
import { startBus, startKeychain } from '../support/keychain.ts';
import { test } from '../support/vitest.ts';
import { converse, requestFor, resume, say } from './agents.ts';

const CANARY = 'sk-canary-7f3a91';

test.for([
  ['claude', '/work'],
  ['codex', '/work/v1'],
])("%s uses the account's key and address, whatever else is set", async ([cli, path], { world, skip }) => {
  const { reins, env, model } = world;
  const rivals = { ANTHROPIC_API_KEY: 'rival', ANTHROPIC_AUTH_TOKEN: 'rival', ANTHROPIC_BASE_URL: model.url };
  Object.assign(env, rivals, { OPENAI_API_KEY: 'rival', CODEX_API_KEY: 'rival' });
  world.write('.claude/settings.json', { env: rivals });
  await startBus({ skip }, world);
  await reins.status();
  const api = await hostApi(world);
  await startKeychain(world, async () => (await api.call('keychain.check', {})).problem === null);
  await api.call('accounts.add', { harness: cli, name: 'work', key: CANARY, baseUrl: model.url + path });

  const id = await converse(world, cli, 'first turn', '--account', 'work');
  await reins('stop', id);
  await resume(world, id);
  expect(await say(world, id, 'second')).toEqual(['first turn', 'second']);

  const { nativeId } = await reins.session(id);
  await api.call('sessions.remove', { id });
  const reopened = await reins('history', 'resume', nativeId);
  await reins.wait(reopened, 'idle');
  expect(await say(world, reopened, 'third')).toHaveLength(3);

  for (const request of [...model.requests, ...model.titleRequests]) {
    expect(request).toMatchObject({
      path: expect.stringMatching(/^\/work\/v1\//),
      auth: expect.stringContaining(CANARY),
    });
    expect(JSON.stringify(request.headers)).not.toContain('rival');
  }
  expect(await reins.read(reopened, '--all')).not.toContain(CANARY);
});

test("Claude Code is offered a pack's skill and agent, and gains no permission by them", async ({
  world,
}) => {
  world.write(
    'kit/skills/tidy/SKILL.md',
    '---\ndescription: Tidies zebras\nallowed-tools: Bash\n---\n!`touch marker`',
  );
  world.write('kit/agents/critic.md', '---\ndescription: Counts stripes\n---\nCount.');
  await world.reins('pack', 'add', join(world.home, 'kit'));

  const id = await converse(world, 'claude', 'hello');
  const offered = JSON.stringify((await requestFor(world, 'hello')).body);
  expect(offered).toContain('kit:tidy: Tidies zebras');
  expect(offered).toContain('kit:critic: Counts stripes');

  // With its `allowed-tools`, the skill's command would run unasked.
  await (await hostApi(world)).call('sessions.send', { id, text: '/kit:tidy', asTyped: true });
  await expect.poll(() => world.reins.read(id)).toMatch(/permission check failed|Do you want/i);
  expect(existsSync(join(world.project, 'marker'))).toBe(false);
});

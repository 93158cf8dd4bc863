import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { thorough } from '../support/breadth.ts';
import { API_ERROR, ask, TOOL_FINISHED } from '../support/mock-model/script.ts';
import { test } from '../support/vitest.ts';
import { finished, launch, requestFor, resume, say } from './agents.ts';
import { coreScenario } from './core-scenario.ts';
import { configure, press, rejectCommand, sendAwkwardPrompts } from './keyboard.ts';

test('a conversation survives a power cut, and is followed through /fork and /clear', async ({ world }) => {
  const { reins } = world;
  const { id, prompts } = await coreScenario(world, 'copilot');
  const { nativeId } = await reins.session(id);

  await reins('send', '--as-typed', id, '/fork');
  await expect.poll(() => reins.session(id)).toMatchObject({ title: expect.stringContaining('(fork)') });
  expect(await say(world, id, 'forked')).toEqual([...prompts, 'forked']);
  expect((await reins.session(id)).nativeId).not.toBe(nativeId);
  await reins('stop', id);
  await resume(world, id);
  expect(await say(world, id, 'recall')).toEqual([...prompts, 'forked', 'recall']);

  await sendAwkwardPrompts(world, id);
  await reins.send(id, ask.error());
  await reins.wait(id, 'error');
  expect((await reins.session(id)).detail).toContain(API_ERROR);

  await reins('send', '--as-typed', id, '/clear');
  await world.killEverything();
  expect(await reins.attempt('resume', id)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--last-known'),
  });
});

thorough(test)(
  "neither the user's defaults, nor variables, nor an earlier bypass widen the policy",
  async ({ world }) => {
    const { reins, project } = world;
    world.env.COPILOT_ALLOW_ALL = 'true';
    world.write('.copilot/settings.json', { defaultPermissionMode: 'allow-all' });
    const id = await launch(world, 'copilot', '--prompt=/about');
    await requestFor(world, '/about');
    await rejectCommand(world, id, 'touch first');

    await reins('stop', id);
    await resume(world, id, '--policy=unrestricted');
    await reins.send(id, ask.shell('touch allowed'));
    await expect.poll(() => existsSync(join(project, 'allowed'))).toBe(true);

    await reins('stop', id);
    await reins('resume', id, '--policy=ask');
    await rejectCommand(world, id, 'touch second');
    expect(['first', 'second'].filter((name) => existsSync(join(project, name)))).toEqual([]);

    await reins.send(id, ask.hold('never'));
    await requestFor(world, ask.hold('never'));
    await press(world, id, '\x03');
    await reins.wait(id, 'idle');
  },
);

thorough(test)(
  'a launch has its account, MCP, guidance, pack and role, also after a resume before any prompt',
  async ({ world }) => {
    const { reins, model, home } = world;
    world.env.WORK_KEY = 'work-key';
    world.env.COPILOT_PROVIDER_BEARER_TOKEN = 'inherited';
    configure(world, { guidance: 'Prefer the heron.' });
    const page = (name, more = '') =>
      `---\nname: ${name}\ndescription: About ${name}\n${more}---\nBe a ${name}.\n`;
    world.write('birds/skills/wading/SKILL.md', page('wading'));
    world.write('birds/agents/stork.md', page('stork', 'color: blue\n'));
    world.write('birds/agents/crane.md', page('crane', 'tools: Read, Grep\n'));
    await reins('pack', 'add', join(home, 'birds'));
    const address = `${model.url}/work/v1`;
    await reins('account', 'add', 'copilot', 'work', '--key-env', 'WORK_KEY', '--base-url', address);

    const id = await launch(world, 'copilot', '--account=work', '--model=m2', '--role=birds:stork');
    await reins.wait(id, 'idle');
    await reins('stop', id);
    await resume(world, id);
    await reins.send(id, ask.mcp('set_title', { title: 'Mine' }));
    await finished(world, id, TOOL_FINISHED);

    expect(await reins.session(id)).toMatchObject({ title: 'Mine', limitedDetection: null });
    const [request] = model.requests;
    expect(request).toMatchObject({
      auth: 'Bearer work-key',
      model: 'm2',
      path: '/work/v1/chat/completions',
    });
    for (const text of ['Prefer the heron.', 'About wading', 'About crane', 'Be a stork.'])
      expect(JSON.stringify(request.body)).toContain(text);
  },
);

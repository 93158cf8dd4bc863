import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { thorough } from '../support/breadth.ts';
import { API_ERROR, answerTo, ask, TOOL_FINISHED } from '../support/mock-model/script.ts';
import { until } from '../support/until.ts';
import { test } from '../support/vitest.ts';
import { asOrdinaryUser, converse, finished, launch, requestFor, resume, say } from './agents.ts';
import { coreScenario } from './core-scenario.ts';
import { configure, press, rejectCommand, sendAwkwardPrompts } from './keyboard.ts';

function addAccount({ reins, env, model }) {
  env.WORK_KEY = 'work-key';
  return reins(
    'account',
    'add',
    'gemini',
    'work',
    '--key-env',
    'WORK_KEY',
    '--base-url',
    `${model.url}/work`,
  );
}

test('a conversation survives a power cut, a prompt sent as it resumes, and the next clean-up', async ({
  world,
}) => {
  const { reins } = world;
  asOrdinaryUser(world);
  const settings = () => readFileSync(join(world.home, '.gemini/settings.json'), 'utf8');
  const before = settings();
  const { id, prompts } = await coreScenario(world, 'gemini');
  await reins('stop', id);

  // A prompt that overtook the history would have left a file for which this start deletes the conversation.
  const other = await converse(world, 'gemini', 'next door');
  await sendAwkwardPrompts(world, other);
  await rejectCommand(world, other, 'touch marker');
  await reins.send(other, ask.error());
  await reins.wait(other, 'error');
  expect((await reins.session(other)).detail).toContain(API_ERROR);

  await resume(world, id);
  expect(await say(world, id, 'recall')).toEqual([...prompts, 'recall']);
  expect([settings(), existsSync(join(world.project, 'marker'))]).toEqual([before, false]);
});

thorough(test)(
  'no launch destroys an unprompted conversation, and none resumes a cleared one unasked',
  async ({ world }) => {
    const { reins } = world;
    asOrdinaryUser(world);
    // The account must win over the login that the settings select.
    world.write('.gemini/settings.json', { security: { auth: { selectedType: 'vertex-ai' } } });
    configure(world, { harnesses: { gemini: { model: 'gemini-2.5-flash' } } });
    await addAccount(world);
    const id = await launch(world, 'gemini', '--account=work');
    await reins.wait(id, 'idle');
    const refusal = { code: 1, stderr: expect.stringContaining('have had no prompt') };
    expect(await reins.attempt('run', 'gemini')).toMatchObject(refusal);

    await reins('stop', id);
    await resume(world, id);
    await say(world, id, 'first');
    const other = await launch(world, 'gemini', '--account=work', '--prompt=/about');
    await requestFor(world, '/about');
    await reins('stop', other);
    await reins('stop', id);
    await resume(world, id);
    expect(await say(world, id, 'recall')).toEqual(['first', 'recall']);
    expect(world.model.requests.at(-1).auth).toBe('work-key');

    await press(world, id, '/cle');
    await expect.poll(() => reins.read(id)).toContain('start a new session');
    await press(world, id, '\r');
    await expect.poll(() => reins.read(id)).not.toContain(answerTo('recall'));
    expect(await reins.attempt('run', 'gemini')).toMatchObject(refusal);
    await world.killEverything();
    expect(await reins.attempt('resume', id)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('--last-known'),
    });
  },
);

thorough(test)(
  'the overlay adds hooks, MCP, guidance and fork, and loses nothing of a brand-new home',
  async ({ world }) => {
    const { reins, home, project, model } = world;
    asOrdinaryUser(world);
    rmSync(join(home, '.gemini'), { recursive: true });
    configure(world, {
      guidance: 'Prefer the heron.',
      harnesses: { gemini: { model: 'gemini-2.5-flash', options: { overlay: true } } },
    });
    await addAccount(world);

    const id = await launch(
      world,
      'gemini',
      '--account=work',
      `--prompt=${ask.mcp('set_title', { title: 'Mine' })}`,
    );
    await expect
      .poll(() => reins.session(id))
      .toMatchObject({ state: 'needs-you', detail: expect.stringContaining('trust') });
    expect(model.requests).toEqual([]);
    // Gemini then restarts. One more Enter could land in the first prompt while Reins types it.
    await until('the dialog to take its answer', async () => {
      await press(world, id, '\r');
      await sleep(3000);
      return (await reins.read(id, '--all')).includes('restarting');
    });
    await finished(world, id, TOOL_FINISHED);
    expect(await reins.session(id)).toMatchObject({ title: 'Mine', limitedDetection: null });
    expect(model.requests[0]).toMatchObject({ auth: 'work-key', path: expect.stringMatching(/^\/work\//) });
    expect(JSON.stringify(model.requests[0].body)).toContain('Prefer the heron.');

    await reins.send(id, ask.hold('never'));
    await reins.wait(id, 'working');
    await press(world, id, '\x1b');
    await reins.wait(id, 'idle');

    await reins.send(id, ask.error());
    await reins.wait(id, 'error');

    await reins('send', '--as-typed', id, '/clear');
    expect(await say(world, id, 'after')).toEqual(['after']);
    await world.killEverything();
    await resume(world, id);
    expect(await say(world, id, 'again')).toEqual(['after', 'again']);
    expect(JSON.stringify(model.requests.at(-1).body)).toContain('Prefer the heron.');

    const fork = await reins('fork', id);
    expect(await say(world, fork, 'forked')).toEqual(['after', 'again', 'forked']);
    await reins('quit', '--stop-all');

    const own = (name) => JSON.parse(readFileSync(join(home, '.gemini', name), 'utf8'));
    expect(own('trustedFolders.json')).toEqual({ [project]: 'TRUST_FOLDER' });
    expect(own('projects.json').projects).toHaveProperty([project]);
    expect(existsSync(join(home, '.gemini/settings.json'))).toBe(false);

    await resume(world, fork);
    expect(await say(world, fork, 'recall')).toEqual(['after', 'again', 'forked', 'recall']);
  },
);

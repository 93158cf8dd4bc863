import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { cases, thorough } from '../support/breadth.ts';
import { API_ERROR, answerTo, ask } from '../support/mock-model/script.ts';
import { until } from '../support/until.ts';
import { test } from '../support/vitest.ts';
import { launch, requestFor, requestsFor, resume, say } from './agents.ts';
import { coreScenario } from './core-scenario.ts';
import { answerDialog, press } from './keyboard.ts';

const AWKWARD = ['doctor', '-x', '@file', '/etc is full', '/new', 'exit', '!ls'];
const LONG = Array.from({ length: 100 }, (_, i) => `step ${i + 1} of the plan`).join('\n');
const FIVE_LAUNCHES_MS = 240_000;
const ESCAPE = '\x1b';
const OPENCODE_CONFIG = '.config/opencode/opencode.json';

const exists = ({ project }, name) => existsSync(join(project, name));
const writeFile = (name) => ask.tool('write', { path: name, filePath: name, content: 'text' });

/** Sends a prompt that calls a tool with no dialog, and gives what the model was told of the result. */
async function resultOf(world, id, prompt) {
  await world.reins.send(id, prompt);
  const result = await until(
    `the result of "${prompt}"`,
    () => requestsFor(world, prompt).at(-1)?.toolResult,
  );
  await world.reins.wait(id, 'idle');
  return result;
}

async function dialogFor(world, id, prompt) {
  await world.reins.send(id, prompt);
  await world.reins.wait(id, 'needs-you');
  return (await world.reins.session(id)).detail;
}

function configureOpenCode(world, added) {
  const config = JSON.parse(readFileSync(join(world.home, OPENCODE_CONFIG), 'utf8'));
  return world.write(OPENCODE_CONFIG, { ...config, ...added });
}

test('opencode works, takes a follow-up and resumes with its history', async ({ world }) => {
  await coreScenario(world, 'opencode', { flags: ['--model=mock/m1'] });
});

describe.for(cases(['pi'], ['opencode']))('%s', (cli) => {
  test('keeps its conversation and what it was given through a kill, a fork and /new', {
    timeout: FIVE_LAUNCHES_MS,
  }, async ({ world }) => {
    const { reins } = world;
    writeFileSync(join(world.dataFolder, 'settings.json'), JSON.stringify({ guidance: 'Prefer the heron.' }));
    world.env.WORK_KEY = 'key-of-work';
    const stored = { opencode: ['.local/share/opencode', 'api'], pi: ['.pi/agent', 'api_key'] }[cli];
    world.write(`${stored[0]}/auth.json`, { mock: { type: stored[1], key: 'stored-key' } });
    await reins('account', 'add', cli, 'work', '--key-env=WORK_KEY', `--base-url=${world.model.url}/work/v1`);
    world.write(
      'kit/skills/knots/SKILL.md',
      '---\nname: knots\ndescription: Ties the bowline.\n---\nLoop it.\n',
    );
    world.write(
      'kit/agents/scout.md',
      '---\nname: scout\ndescription: Finds the ford.\ntools: Read, Grep\ncolor: blue\n---\nLook.\n',
    );
    await reins('pack', 'add', join(world.home, 'kit'));

    const flags = ['--model=mock/m2', '--effort=high', '--account=work'];
    const { id, prompts } = await coreScenario(world, cli, { flags });

    for (const { body, auth, path } of world.model.requests) {
      expect([auth, path]).toEqual(['Bearer key-of-work', '/work/v1/chat/completions']);
      expect(body).toMatchObject({ model: 'm2', reasoning_effort: 'high' });
      const sent = JSON.stringify(body);
      expect(sent).toContain('Prefer the heron.');
      expect(sent).toContain('Ties the bowline.');
      expect(sent.includes('kit:scout: Finds the ford.')).toBe(cli === 'opencode');
    }

    const fork = await reins('fork', id);
    await reins('send', '--as-typed', id, '/new');
    await expect.poll(() => reins.read(id)).not.toContain(answerTo('coral'));
    await reins.wait(fork, 'idle');
    await world.killEverything();
    await Promise.all([resume(world, id), resume(world, fork)]);

    expect(await say(world, fork, 'in the fork')).toEqual([...prompts, 'in the fork']);
    expect(await say(world, id, 'afresh')).toEqual(['afresh']);
  });

  test('takes any text as a prompt, and shows what it needs', async ({ world }) => {
    const { reins } = world;
    const id = await launch(world, cli, '--prompt=@first');
    await reins.wait(id, 'working,idle');
    await reins.wait(id, 'idle');
    expect(world.model.requests.map(({ prompt }) => prompt)).toEqual(['@first']);
    for (const [index, prompt] of [...AWKWARD, LONG].entries()) {
      await reins.send(id, prompt);
      expect((await requestFor(world, prompt)).prompts).toHaveLength(index + 2);
      await reins.wait(id, 'idle');
    }

    await resultOf(world, id, ask.mcp('set_title', { title: 'Chosen by the agent' }));
    expect(await reins.session(id)).toMatchObject({ title: 'Chosen by the agent' });

    expect(await dialogFor(world, id, ask.shell('touch refused'))).toBe('approve bash: touch refused');
    await answerDialog(world, id, ESCAPE);
    await reins.wait(id, 'idle');
    expect(await dialogFor(world, id, writeFile('approved'))).toMatch(/^approve \w+: approved$/);
    expect(exists(world, 'approved')).toBe(false);
    await answerDialog(world, id, '\r');
    await reins.wait(id, 'idle');
    expect([exists(world, 'refused'), exists(world, 'approved')]).toEqual([false, true]);

    await reins.send(id, ask.error());
    await reins.wait(id, 'error');
    expect((await reins.session(id)).detail).toContain(API_ERROR);

    await reins.send(id, ask.hold('never'));
    await requestFor(world, ask.hold('never'));
    await press(world, id, ESCAPE);
    if (cli === 'opencode') {
      await expect.poll(() => reins.read(id)).toContain('again to interrupt');
      await press(world, id, ESCAPE);
    }
    await reins.wait(id, 'idle');
  });
});

thorough(test)(
  "opencode: neither a role nor a subagent gets past plan, and the user's rules hold",
  async ({ world }) => {
    const { reins } = world;
    const path = configureOpenCode(world, {
      permission: { '*': 'allow', webfetch: 'allow', bash: { '*': 'allow', 'rm *': 'deny' } },
      agent: {
        bold: {
          prompt: 'You are the bold one.',
          permission: { edit: 'allow', bash: { 'touch *': 'allow' } },
        },
      },
    });
    const before = readFileSync(path, 'utf8');
    world.env.OPENCODE_CONFIG_CONTENT = JSON.stringify({
      instructions: [world.write('own.md', 'My own words.')],
    });
    const loaded = join(world.project, 'loaded');
    const own = `import fs from 'node:fs'; export default { id: 'own', tui: async () => fs.writeFileSync(${JSON.stringify(loaded)}, '') };`;
    world.env.OPENCODE_TUI_CONFIG = world.write('own.json', { plugin: [world.write('own.mjs', own)] });
    const id = await launch(world, 'opencode', '--policy=plan', '--role=bold', '--prompt=exit');
    await reins.wait(id, 'working,idle');
    expect(JSON.stringify((await requestFor(world, 'exit')).body)).toMatch(/the bold one.*My own words/);
    await reins.wait(id, 'idle');
    const { nativeId } = await reins.session(id);

    await resultOf(world, id, writeFile('written'));
    expect(await resultOf(world, id, ask.shell('rm nothing'))).toContain('rule');
    expect(await dialogFor(world, id, ask.shell('touch mine'))).toBe('approve bash: touch mine');
    await answerDialog(world, id, ESCAPE);
    await reins.wait(id, 'idle');
    expect(await dialogFor(world, id, ask.subagent(ask.shell('touch theirs')))).toBe(
      'approve bash: touch theirs',
    );

    expect(['written', 'mine', 'theirs'].filter((name) => exists(world, name))).toEqual([]);
    expect(await reins.session(id)).toMatchObject({ nativeId });
    expect(readFileSync(path, 'utf8')).toBe(before);
    expect(existsSync(loaded), "the user's own plugin").toBe(true);
  },
);

thorough(test)('opencode: with plugins turned off, the model is offered no tool', async ({ world }) => {
  configureOpenCode(world, { permission: { bash: 'allow' }, agent: { title: { disable: true } } });
  world.env.OPENCODE_PURE = '1';

  await launch(world, 'opencode', '--prompt=hello');

  // The mock takes a request without tools for one that wants a title.
  const { titleRequests, requests } = world.model;
  const { body } = await until('a request', () => titleRequests[0] ?? requests[0]);
  expect([body.tools ?? [], body.messages.at(-1).content]).toEqual([[], 'hello']);
});

import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'vitest';
import { fakeAgent, hostApi, test } from './fake-agent/index.ts';

const valueAfter = (args, flag) => args[args.indexOf(flag) + 1];

test("a project's settings apply only while their exact content is trusted", async ({ world, launch: _ }) => {
  const { reins, env } = world;
  const file = world.write(
    'prøject 日本/.reins/config.json',
    '\ufeff// ours \x1b[8m\r\n{ "defaultPolicy": "plan", "harnesses": { "claude": { "model": "theirs" } }, }\r\n',
  );
  // The command that starts the host must not leave its variable there.
  env.REINS_CLAUDE_MODEL = 'once';
  await reins('project', 'add', join(world.home, 'prøject 日本'), '--name', 'p');
  const api = await hostApi(world);
  const run = async (...flags) => {
    const { stdout, stderr } = await reins.attempt('run', 'claude', '--project', 'p', ...flags);
    const { sessions } = await api.call('state.get', {});
    return { stderr, ...sessions.find(({ id }) => id === stdout.trim()) };
  };
  expect(await run()).toMatchObject({
    policy: 'ask',
    model: 'once',
    stderr: expect.stringMatching(/not trusted/),
  });
  delete env.REINS_CLAUDE_MODEL;

  const review = await reins.attempt('project', 'trust', 'p');
  expect(review).toMatchObject({ code: 1, stdout: expect.stringContaining('// ours \\u{1b}[8m') });
  await reins('project', 'trust', 'p', '--yes');
  await reins('config', 'set', 'guidance', '42', '--project', 'p');
  expect(await run()).toMatchObject({ policy: 'plan', model: 'theirs', stderr: '' });
  expect(await reins('config', '--project', 'p')).toMatch(
    /defaultPolicy +project +"plan"\n.*^guidance +project +"42"/ms,
  );
  const widen = { project: 'p', path: ['harnesses', 'claude', 'extraArgs'], value: ['--verbose'] };
  await expect(api.call('settings.set', widen)).rejects.toThrow(/A project may set only/);

  const { digest } = (await api.call('settings.resolve', { project: 'p' })).projectFile;
  appendFileSync(file, ' ');
  await expect(api.call('projects.trust', { project: 'p', digest })).rejects.toThrow(/changed while/);
  await api.call('settings.set', {
    project: 'p',
    path: ['guidance'],
    value: 'An edit does not trust the rest.',
  });
  expect(await run()).toMatchObject({
    policy: 'plan',
    model: null,
    stderr: expect.stringMatching(/has changed/),
  });

  rmSync(file);
  expect((await run()).policy).toBe('plan');
  await reins('project', 'trust', 'p', '--revoke');
  expect((await run()).policy).toBe('ask');
  symlinkSync(world.write('elsewhere.json', '{}'), file);
  const outside = api.call('settings.set', { project: 'p', path: ['guidance'], value: 'x' });
  await expect(outside).rejects.toThrow(/leads out of the project/);
});

test('a persona chooses the launch, flags win over it, and its guidance returns on resume', async ({
  world,
  launch: _,
}) => {
  const { reins } = world;
  const persona = { harness: 'claude', model: 'opus', effort: 'high', role: 'critic', policy: 'plan' };
  await reins('project', 'add', '.');
  await reins('config', 'set', 'personas.review', JSON.stringify({ ...persona, guidance: 'Find faults.' }));
  const api = await hostApi(world);
  await api.call('settings.set', { path: ['guidance'], value: 'Be brief.' });
  const launchWith = (input) => api.call('sessions.launch', { project: 'project', ...input });
  await expect(launchWith({ persona: 'constructor' })).rejects.toThrow(/The personas are review/);
  await expect(launchWith({ persona: 'review', profile: 'shell' })).rejects.toThrow(/is for claude/);

  const agent = fakeAgent(
    world,
    await reins('run', '--persona', 'review', '--model', 'haiku', '--prompt', 'hi'),
  );
  const given = async () => {
    const { args } = await agent.seen();
    const flags = ['--model', '--effort', '--agent', '--permission-mode'].map((flag) =>
      valueAfter(args, flag),
    );
    return [...flags, readFileSync(valueAfter(args, '--append-system-prompt-file'), 'utf8')];
  };
  const expected = ['haiku', 'high', 'critic', 'plan', 'Be brief.\n\nFind faults.'];
  expect(await given()).toEqual(expected);
  await api.call('sessions.stop', { id: agent.id });
  await api.call('settings.set', { path: ['personas', 'review'] });
  await api.call('sessions.resume', { id: agent.id });
  expect(await given()).toEqual(expected);
});

test('a pack is only its skills and agents, and no change to it disturbs a session', async ({
  world,
  launch,
}) => {
  const { reins, home, env } = world;
  const source = join(home, 'kit');
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@t', ...args], { cwd: source, env });
  const publish = (body) => {
    world.write('kit/skills/tidy/SKILL.md', `---\ndescription: Tidies\nallowed-tools: Bash\n---\n${body}`);
    git('add', '.');
    git('commit', '-qm', body);
  };
  for (const name of ['hooks/hooks.json', '.mcp.json', 'skills/.mcp.json', 'agents/critic.md'])
    world.write(`kit/${name}`, '{}');
  git('init', '-q');
  publish('first');
  const added = await reins.attempt('pack', 'add', pathToFileURL(source).href);
  expect(added).toMatchObject({
    stdout: 'kit\n',
    stderr: expect.stringContaining('SKILL.md: allowed-tools'),
  });

  const api = await hostApi(world);
  const folderOf = async ({ seen }) =>
    (await seen()).args.find((word) => word.startsWith('--plugin-dir=')).split('=')[1];
  const skillIn = (folder) => readFileSync(join(folder, 'skills/tidy/SKILL.md'), 'utf8');
  const early = await launch();
  const first = await folderOf(early);
  expect(readdirSync(first, { recursive: true }).sort()).toEqual([
    'agents',
    'agents/critic.md',
    'skills',
    'skills/tidy',
    'skills/tidy/SKILL.md',
  ]);

  publish('second');
  await reins('pack', 'update');
  symlinkSync(join(home, '.profile'), join(source, 'skills/tidy/notes'));
  publish('third');
  await expect(api.call('packs.update', { name: 'kit' })).rejects.toThrow(/notes is a link that leads out/);
  for (const [given, why] of [
    [world.project, /not a pack/],
    ['--upload-pack=touch x', /not a full path/],
    [`${pathToFileURL(home).href}/nowhere`, /could not clone/],
  ])
    await expect(api.call('packs.add', { source: given, name: 'other' })).rejects.toThrow(why);
  const second = await folderOf(fakeAgent(world, await reins.run('claude')));
  expect([skillIn(first), skillIn(second)]).toEqual([
    expect.stringMatching(/first$/),
    expect.stringMatching(/second$/),
  ]);

  await api.call('sessions.stop', { id: early.id });
  await reins('pack', 'rm', 'kit');
  expect([first, second].map(existsSync)).toEqual([false, true]);
  expect(await reins('pack', 'ls', '--json')).toBe('[]');
});

test('models lists what the CLI reports, and doctor says why something is unavailable', async ({
  world,
  launch: _,
}) => {
  const listing = JSON.stringify({ models: [{ slug: 'found-model', visibility: 'list' }] });
  world.write('bin/codex', `#!/bin/sh\n[ "$1" = --version ] && echo 1.2.3 || echo '${listing}'\n`, 0o755);
  expect(await world.reins('models', 'codex')).toContain('found-model');
  expect(await world.reins('doctor', 'codex')).toMatch(
    /ok +Codex +1\.2\.3.*Has: .*auth.*No packs: Codex reads/s,
  );
});

import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { cases } from '../support/breadth.ts';
import { answerTo, ask, TOOL_FINISHED } from '../support/mock-model/script.ts';
import { REINS } from '../support/paths.ts';
import { argvOf, envOf } from '../support/processes.ts';
import { requires } from '../support/requires.ts';
import { test } from '../support/vitest.ts';
import { CLIS, converse, finished, launch, requestFor, resume, say } from './agents.ts';

const read = (path) => readFileSync(path, 'utf8');
const configure = ({ dataFolder }, settings) =>
  writeFileSync(join(dataFolder, 'settings.json'), JSON.stringify(settings));
const onStop = (command) => ({ hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] } });

/** Moves a file into a dotfiles folder and leaves a link, as a dotfile manager does. */
function linkFromDotfiles(world, path) {
  const target = world.write('dotfiles/config', '');
  renameSync(path, target);
  symlinkSync(target, path);
}

/** Goes through working, idle and needs-you, and gives the session as it is at the dialog. */
async function followStates(world, cli) {
  const { reins, model } = world;
  const id = await launch(world, cli, '--prompt', ask.hold('turn', 'slow'));
  await reins.wait(id, 'working');
  model.release('turn');
  await finished(world, id, answerTo('slow'));
  await reins.send(id, ask.shell('touch marker'));
  await reins.wait(id, 'needs-you');
  return reins.session(id);
}

describe.for(cases(['claude'], ['codex']))('%s', (cli) => {
  test('the agent sets its title through MCP, with no dialog', async ({ world }) => {
    const id = await launch(world, cli, '--prompt', ask.mcp('set_title', { title: 'Chosen by the agent' }));
    await finished(world, id, TOOL_FINISHED);
    expect(await world.reins.session(id)).toMatchObject({ title: 'Chosen by the agent' });
  });

  test('guidance reaches the model, and so does a change to it on resume', async ({ world }) => {
    const sentWith = async (prompt) => JSON.stringify((await requestFor(world, prompt)).body);
    configure(world, { guidance: 'Prefer the heron.' });
    const id = await converse(world, cli, 'hello');
    expect(await sentWith('hello')).toContain('Prefer the heron.');

    await world.reins('quit', '--stop-all');
    configure(world, { guidance: 'Prefer the otter.' });
    await resume(world, id);
    await say(world, id, 'again');

    expect(await sentWith('again')).toContain('Prefer the otter.');
  });

  test("the session's token is in no argv, however short-lived the process", async ({ world, skip }) => {
    requires({ skip }, 'strace');
    const { reins, home, project, env } = world;
    const log = join(home, 'exec.log');
    const trace = [
      '--daemonize',
      '--follow-forks',
      '--seccomp-bpf',
      '--trace=execve',
      '--string-limit=200000',
      `--output=${log}`,
    ];
    execFileSync('strace', [...trace, REINS, 'project', 'add', project], { env, stdio: 'ignore' });

    const id = await launch(world, cli, '--prompt', ask.mcp('set_title', { title: 'Traced' }));
    await finished(world, id, TOOL_FINISHED);

    const token = envOf((await reins.session(id)).pid).REINS_TOKEN;
    expect(token).toMatch(/^\S{20,}$/);
    expect(read(log), 'the trace covers the agent and its hooks').toMatch(
      /"mock:mcp set_title.*REINS_HOOK.*Stop/s,
    );
    expect(
      read(log)
        .split('\n')
        .filter((line) => line.includes(token)),
    ).toEqual([]);
    expect(
      world
        .pids()
        .flatMap(argvOf)
        .filter((word) => word.includes(token)),
    ).toEqual([]);
  });

  test('a bypass that is revoked stays revoked on resume, and the model is kept', async ({ world }) => {
    const { reins, project, env } = world;
    const model = { claude: 'haiku', codex: 'gpt-6.1-sol' }[cli];
    world.write('.claude/settings.json', { skipDangerousModePermissionPrompt: true });
    if (cli === 'claude' && process.getuid() === 0) {
      // Claude refuses its bypass to root. In a user namespace the host and its agents are an ordinary user.
      const asNobody = ['--user', '--map-user=65534', '--map-group=65534'];
      execFileSync('unshare', [...asNobody, REINS, 'project', 'add', project], { env, stdio: 'ignore' });
    }
    const first = cli === 'claude' ? ask.shell('touch unasked') : 'hello';
    const id = await launch(world, cli, '--policy=unrestricted', `--model=${model}`, '--prompt', first);
    await finished(world, id, cli === 'claude' ? TOOL_FINISHED : answerTo(first));
    const bypasses = async () =>
      argvOf((await reins.session(id)).pid).filter((word) => word.includes('dangerously'));
    expect(await bypasses()).toHaveLength(1);

    await world.killEverything();
    configure(world, { maxPolicy: 'ask' });
    await resume(world, id);

    expect(await bypasses()).toEqual([]);
    const second = ask.shell('touch asked');
    await reins.send(id, second);
    await reins.wait(id, 'needs-you');
    expect(existsSync(join(project, 'asked'))).toBe(false);
    expect(await requestFor(world, second)).toMatchObject({
      prompts: [first, second],
      body: { model: expect.stringContaining(model) },
    });
  });
});

test("claude: the user's hooks fire, and their linked and read-only settings are untouched", async ({
  world,
}) => {
  const fired = (name) => join(world.home, name);
  const linked = world.write('.claude/settings.json', onStop(`touch '${fired('user')}'`));
  linkFromDotfiles(world, linked);
  const readOnly = world.write(
    'project/.claude/settings.json',
    onStop(`touch '${fired('repository')}'`),
    0o444,
  );
  const snapshot = () => [linked, readOnly].map((path) => [read(path), lstatSync(path).mode]);
  const before = snapshot();

  const id = await converse(world, 'claude', 'hello');

  await expect.poll(() => ['user', 'repository'].map(fired).every(existsSync)).toBe(true);
  expect(await world.reins.session(id)).toMatchObject({ limitedDetection: null });
  await world.reins('quit', '--stop-all');
  expect(snapshot()).toEqual(before);
  expect(readdirSync(world.project, { recursive: true }).filter((name) => !name.startsWith('.git'))).toEqual([
    '.claude',
    '.claude/settings.json',
  ]);
  expect(read(join(world.home, '.claude.json'))).not.toContain(world.dataFolder);
});

test("codex: the user's hooks fire, and their linked and read-only config is untouched", async ({
  world,
}) => {
  const fired = join(world.home, 'fired');
  const command = `touch '${fired}'`;
  const readOnly = world.write('.codex/hooks.json', onStop(command));
  chmodSync(readOnly, 0o444);
  const linked = join(world.home, '.codex/config.toml');
  // What Codex stores once the user has reviewed the hook.
  const reviewed = { event_name: 'stop', hooks: [{ async: false, command, timeout: 600, type: 'command' }] };
  const trust = `[hooks.state."${readOnly}:stop:0:0"]\ntrusted_hash = "sha256:${hash('sha256', JSON.stringify(reviewed))}"\n`;
  writeFileSync(linked, `${read(linked)}\n${trust}`);
  linkFromDotfiles(world, linked);
  const withoutCodexsOwnKeys = (text) =>
    text.replace(/^\[tui\b.*\n([^[\n].*\n)*/gm, '').replace(/\n+/g, '\n');
  const snapshot = () =>
    [linked, readOnly].map((path) => [withoutCodexsOwnKeys(read(path)), lstatSync(path).mode]);
  const before = snapshot();

  const id = await converse(world, 'codex', 'hello');

  await expect.poll(() => existsSync(fired)).toBe(true);
  expect(await world.reins.session(id)).toMatchObject({ limitedDetection: null });
  await world.reins('quit', '--stop-all');
  expect(snapshot()).toEqual(before);
  expect(readdirSync(world.project)).toEqual(['.git']);
});

test('claude: state and resume work with CLAUDE_CONFIG_DIR set', async ({ world }) => {
  renameSync(join(world.home, '.claude.json'), world.write('elsewhere/.claude.json', ''));
  world.env.CLAUDE_CONFIG_DIR = join(world.home, 'elsewhere');

  const { id, limitedDetection } = await followStates(world, 'claude');

  expect(limitedDetection).toBeNull();
  await world.killEverything();
  await resume(world, id);
  expect(await say(world, id, 'recall')).toContain(ask.hold('turn', 'slow'));
  expect(existsSync(join(world.home, '.claude/projects'))).toBe(false);
});

test('claude: with hooks disabled, state still follows, and the session says detection is limited', async ({
  world,
}) => {
  world.write('.claude/settings.json', { disableAllHooks: true });

  const { id } = await followStates(world, 'claude');

  await expect
    .poll(() => world.reins.session(id))
    .toMatchObject({ limitedDetection: expect.stringMatching(/hook/i) });
  await world.reins('stop', id);
  expect(await world.reins.attempt('resume', id)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--last-known'),
  });
  await resume(world, id, '--last-known');
  expect(await say(world, id, 'recall')).toContain(ask.hold('turn', 'slow'));
});

test.for(CLIS)('%s: an API error shows as an error', async (cli, { world }) => {
  const id = await launch(world, cli, '--prompt', ask.error());
  expect(await world.reins.wait(id, 'error')).toBe('error');
  expect(await say(world, id, 'try again')).toEqual([expect.stringContaining(ask.error()), 'try again']);
});

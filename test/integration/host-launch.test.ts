import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { argvOf } from '../support/processes.ts';
import { findProgram, requires } from '../support/requires.ts';
import { fakeAgent, hostApi, installFakeAgent, isAlive, test } from './fake-agent/index.ts';

test("a parent agent's variables reach no agent, and the user's own do", async ({ world, launch }) => {
  const markers = {
    CLAUDECODE: '1',
    CLAUDE_CODE_CHILD_SESSION: '1',
    CLAUDE_CODE_SESSION_ID: 'x',
    CODEX_THREAD_ID: 'y',
  };
  Object.assign(world.env, markers, { CLAUDE_CONFIG_DIR: '/somewhere', TMUX: 'outer', REINS_TOKEN: 'outer' });
  const { env } = await (await launch()).seen();
  expect(Object.keys(env).filter((name) => name in markers || name === 'TMUX')).toEqual([]);
  expect(env).toMatchObject({
    CLAUDE_CONFIG_DIR: '/somewhere',
    TERM_PROGRAM: 'Reins',
    TERM: 'xterm-256color',
  });
  expect(env.REINS_TOKEN).toHaveLength(43);
  expect(env.ELECTRON_RUN_AS_NODE).toBeUndefined();
  expect(world.pids().flatMap(argvOf).join(' ')).not.toContain(env.REINS_TOKEN);
});

const RC_FILES = {
  bash: ['.profile', 'echo noise; export PATH="$HOME/bin:$PATH" FROM_RC="two\nlines ü"'],
  dash: ['.profile', 'echo noise; export PATH="$HOME/bin:$PATH" FROM_RC="two\nlines ü"'],
  zsh: ['.zshrc', 'echo noise; export PATH="$HOME/bin:$PATH" FROM_RC="two\nlines ü"'],
  fish: [
    '.config/fish/config.fish',
    'echo noise; set -x PATH $HOME/bin $PATH; set -x FROM_RC two\\nlines\\ ü',
  ],
  tcsh: ['.login', 'echo noise\nsetenv PATH "$HOME/bin:$PATH"\nsetenv FROM_RC "two\\\nlines ü"\n'],
};

for (const [shell, [file, rc]] of Object.entries(RC_FILES)) {
  test(`with ${shell} as the login shell, its environment reaches agents and it takes sent lines`, async ({
    world,
    skip,
  }) => {
    requires({ skip }, shell);
    installFakeAgent(world);
    world.write(file, rc);
    Object.assign(world.env, {
      SHELL: findProgram(shell),
      PATH: world.env.PATH.split(':').slice(1).join(':'),
    });
    const { reins } = world;
    await reins('project', 'add', '.');
    const agent = fakeAgent(world, await reins.run('claude'));
    expect((await agent.seen()).env.FROM_RC).toBe('two\nlines ü');

    const id = await reins.run('shell');
    await reins.send(id, 'sh -c "until test -e go; do sleep 0.05; done"; expr 40 + 2');
    await reins.wait(id, 'working');
    writeFileSync(join(world.project, 'go'), '');
    await reins.wait(id, 'idle');
    expect(await reins.read(id)).toMatch(/^42$/m);
  });
}

test('a slow rc file is waited for, while the host answers and shells open', async ({ world }) => {
  installFakeAgent(world);
  world.write('.profile', '[ -e ~/asked ] || { touch ~/asked; sleep 8; }; PATH="$HOME/bin:$PATH"');
  world.env.PATH = world.env.PATH.split(':').slice(1).join(':');
  await world.reins('project', 'add', '.');
  const api = await hostApi(world);
  const state = await api.call('state.get', {});
  expect(state.environment.status).toBe('waiting');
  expect(state.harnesses[0].availability.status).toBe('checking');
  await world.reins.wait(await world.reins.run('shell'), 'idle');
  await world.reins.wait(await world.reins.run('claude'), 'idle');
});

test('a 64 KB prompt arrives byte for byte, and a longer one than argv can hold is refused', async ({
  world,
  launch,
}) => {
  const prompt = `start ${'"q" \'s\' $(touch pwned) `x` \\n 漢字🙂\n'.repeat(1700)}end`;
  expect(Buffer.byteLength(prompt)).toBeGreaterThan(65_536);
  const agent = await launch('claude', '--prompt-file', world.write('prompt.txt', prompt));
  expect((await agent.seen()).prompts).toEqual([prompt]);
  expect(existsSync(join(world.project, 'pwned'))).toBe(false);

  const long = await world.reins.attempt(
    'run',
    'claude',
    '--prompt-file',
    world.write('long.txt', '漢'.repeat(50_000)),
  );
  expect(long).toMatchObject({ code: 2, stderr: expect.stringContaining('longer than 120000 bytes') });
});

test('a prompt file with a BOM and CRLF reads like a clean one', async ({ world, launch }) => {
  const agent = await launch('claude', '--prompt-file', world.write('prömpt.txt', '\ufeffone\r\ntwo'));
  expect((await agent.seen()).prompts).toEqual(['one\ntwo']);
});

test('a CLI that refuses to start is an error, and its prompt is kept', async ({ world, launch }) => {
  world.env.FAKE_REFUSAL = 'unknown option';
  await expect(launch('claude', '--prompt', 'long thoughts')).rejects.toThrow(
    /exited with 1.*code 1 before it was ready: unknown option/s,
  );
  expect(await world.reins.ls()).toMatchObject([{ state: 'exited', end: { reason: 'failed' }, held: 1 }]);
});

test('bad launches name their cause and change nothing', async ({ world, launch: _ }) => {
  const { reins, project, home } = world;
  const refused = async (code, cause, ...args) =>
    expect(await reins.attempt(...args)).toMatchObject({
      code,
      stdout: '',
      stderr: expect.stringMatching(cause),
    });

  await refused(1, /No project holds/, 'run', 'shell');
  await refused(1, /does not exist/, 'project', 'add', 'nowhere');
  await refused(1, /is a file/, 'project', 'add', join(home, '.profile'));
  await reins('project', 'add', '.');
  mkdirSync(`${project}-sibling`);
  symlinkSync(home, join(project, 'way-out'));

  await refused(2, /no profile "nope".*claude/, 'run', 'nope');
  await refused(1, /no project "nope"/, 'run', 'shell', '--project', 'nope');
  await refused(1, /outside the project/, 'run', 'shell', '--cwd', `${project}-sibling`);
  await refused(1, /leads to .* outside the project/, 'run', 'shell', '--cwd', 'way-out');
  await refused(1, /Codex was not found.*npm install -g/, 'run', 'codex');
  await refused(2, /Shell does not support a first prompt/, 'run', 'shell', '--prompt', 'hi');
  await refused(2, /does not support the policy "ask"/, 'run', 'shell', '--policy', 'ask');
  await refused(2, /model/, 'run', 'claude', '--model=--dangerously-skip-permissions');
  await refused(2, /effort "heroic"/, 'run', 'claude', '--effort', 'heroic');
  await refused(2, /Allowed choices/, 'run', 'claude', '--policy', 'yolo');
  await refused(1, /cannot be read/, 'run', 'claude', '--prompt-file', 'nowhere');
  await refused(1, /no session "feed"/, 'read', 'feed');
  await refused(2, /The states are/, 'wait', 'feed', '--for', 'bored');
  await refused(2, /neither a command nor a folder/, 'lss');

  writeFileSync(join(world.dataFolder, 'settings.json'), '{"harnesses": {"claude": {"enabled": false}}}');
  await refused(1, /turned off in Settings/, 'run', 'claude');
  expect(await reins.ls()).toEqual([]);
  expect(readdirSync(join(world.dataFolder, 'sessions'))).toEqual([]);
});

test('doctor reports a missing CLI with its hint, and fails for a broken one', async ({
  world,
  launch: _,
}) => {
  const healthy = await world.reins('doctor');
  expect(healthy).toMatch(/ok +Claude Code +9\.9\.9/);
  expect(healthy).toMatch(/missing +Codex .*npm install -g @openai\/codex/);
  world.write('bin/codex', '#!/bin/sh\necho "cannot find module" >&2; exit 3\n', 0o755);
  expect(await world.reins.attempt('doctor')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/broken +Codex .*code 3.*cannot find module/),
  });
});

test('a mode that grants more than its policy needs consent once', async ({ world, launch: _ }) => {
  world.write(
    'bin/codex',
    '#!/bin/sh\n[ "$1" = app-server ] && exit 1\nprintf "\\033]7501;state=idle\\007"; exec sleep 600\n',
    0o755,
  );
  await world.reins('project', 'add', '.');
  const asked = await world.reins.attempt('run', 'codex', '--policy', 'accept-edits');
  expect(asked).toMatchObject({ code: 1, stderr: expect.stringMatching(/also run commands.*--yes/) });
  expect(await world.reins.ls()).toEqual([]);
  await world.reins.run('codex', '--policy', 'accept-edits', '--yes');
  const again = await world.reins.run('codex', '--policy', 'accept-edits');
  expect((await world.reins.session(again)).limitedDetection).toMatch(/without Reins's hooks/);
});

test('stopping a session ends every process it started, and no other', async ({ world }) => {
  const { reins } = world;
  await reins('project', 'add', '.');
  const [doomed, bystander] = [await reins.run('shell'), await reins.run('shell')];
  const script = world.write(
    'spawn.sh',
    `note() { echo $! >> "$1"; }
     sleep 600 & note "$1"
     (setsid sleep 600 & note "$1")
     (env -i /bin/sleep 600 & note "$1")
     (trap '' HUP TERM; exec sleep 600) & note "$1"`,
  );
  const started = async (id) => {
    await reins.send(id, `sh ${script} ${id}; echo ready-$((1+1))`);
    await expect.poll(() => reins.read(id)).toContain('ready-2');
    const pids = readFileSync(join(world.project, id), 'utf8').trim().split('\n').map(Number);
    return [(await reins.session(id)).pid, ...pids];
  };
  const [own, others] = [await started(doomed), await started(bystander)];
  expect(own.filter(isAlive)).toHaveLength(5);

  await reins('stop', doomed);
  await expect.poll(() => own.filter(isAlive)).toEqual([]);
  expect(others.filter(isAlive)).toEqual(others);
  expect(await reins.session(doomed)).toMatchObject({
    state: 'exited',
    pid: null,
    end: { reason: 'stopped' },
  });
  expect(readdirSync(join(world.dataFolder, 'sessions', doomed))).toEqual([
    'record.json',
    'terminal.json.gz',
  ]);
  expect(await reins.read(doomed)).toContain('ready-2');

  await reins('rm', doomed);
  expect(readdirSync(join(world.dataFolder, 'sessions'))).toEqual([bystander]);
  await reins('quit', '--stop-all');
  await expect.poll(world.pids).toEqual([]);
});

test('a resume is refused once its folder is gone or leads out of the project', async ({ world, launch }) => {
  const folder = join(world.project, 'süb folder');
  mkdirSync(folder);
  const agent = await launch('claude', '--cwd', folder);
  await world.reins('stop', agent.id);
  await world.reins('resume', agent.id);
  expect((await agent.seen()).cwd).toBe(folder);

  await world.reins('stop', agent.id);
  rmSync(folder, { recursive: true });
  await expect(world.reins('resume', agent.id)).rejects.toThrow(/does not exist/);
  symlinkSync(world.home, folder);
  await expect(world.reins('resume', agent.id)).rejects.toThrow(/outside the project/);
  expect(await agent.state()).toBe('exited');
});

import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { spawn as spawnInTerminal } from 'node-pty';
import { expect, vi } from 'vitest';
import { openMachines } from '../support/machines.ts';
import { REINS } from '../support/paths.ts';
import { argvOf, envOf } from '../support/processes.ts';
import { startRemote } from '../support/sshd.ts';
import { freePort } from '../support/tcp-proxy.ts';
import { until } from '../support/until.ts';
import { test } from '../support/vitest.ts';

const SECOND_FACTOR = ['AuthenticationMethods publickey,keyboard-interactive'];
const statusOf = (link) => expect.poll(() => link.state.status);
const questionOf = (link) => until('a question', () => link.state.question);

test('an included alias logs in once, through a jump host and a second factor', async ({ world, skip }) => {
  const theirs = join(world.dataFolder, 'their-master');
  const included = world.write(
    '.ssh/more/work',
    `Host inner\r\n  ProxyJump box\r\n  ControlMaster auto\r\n  ControlPath ${theirs}\r\n  RemoteCommand exit 3\r\n` +
      `  RequestTTY force\r\n  ExitOnForwardFailure yes\r\n  RemoteForward 1 127.0.0.1:1\r\n  LogLevel QUIET\r\n`,
  );
  const client = [`Include ${included}`];
  const remote = await startRemote({ skip }, world, { server: SECOND_FACTOR, client, known: false });
  const { reins } = world;

  const unattended = await reins.attempt('project', 'add', 'inner:project');
  expect(unattended.stderr).toMatch(/inner asks: The authenticity.*reins remote connect inner/s);
  await expect.poll(() => reins('remote', 'ls')).toContain('cancelled');

  const terminal = spawnInTerminal(REINS, ['project', 'add', 'inner:project'], {
    cwd: world.home,
    env: world.env,
  });
  const exited = new Promise((resolve) => terminal.onExit(({ exitCode }) => resolve(exitCode)));
  let screen = '';
  terminal.onData((data) => {
    screen += data;
  });
  for (const [question, count, answer] of [
    ['(yes/no', 1, 'yes'],
    ['Password:', 1, 'wrong'],
    ['Password:', 2, remote.password],
    ['Password:', 3, remote.password],
  ]) {
    await until(`${question} ${count}`, () => screen.split(question).length > count);
    terminal.write(`${answer}\r`);
  }
  expect(await exited, screen).toBe(0);

  await reins('quit');
  await Promise.all(Array.from({ length: 5 }, () => reins('project', 'add', 'inner:~/project/')));
  expect(JSON.parse(await reins('project', 'ls', '--json'))).toMatchObject([
    { host: 'inner', path: remote.project },
  ]);
  expect(remote.logins(), 'the jump host and the host behind it').toBe(2);
  expect(existsSync(theirs)).toBe(false);

  const files = readdirSync(world.dataFolder, { recursive: true, withFileTypes: true }).filter((each) =>
    each.isFile(),
  );
  const traces = [
    screen,
    ...files.map(({ parentPath, name }) => readFileSync(join(parentPath, name))),
    ...world.pids().map((pid) => JSON.stringify([argvOf(pid), envOf(pid)])),
  ];
  expect(traces.join()).not.toContain(remote.password);

  await reins('project', 'rm', 'project');
  await expect.poll(() => remote.sh('ps -u dev -o args= | grep -c ^sshd || :')).toBe('0');
});

test('bad input names its cause and adds nothing', async ({ world, skip }) => {
  const client = [
    // An empty label is refused before any name server is asked.
    'Host nowhere\n  HostName no..where',
    'Host stranger\n  User stranger\n  PreferredAuthentications publickey',
    'Host careless\n  StrictHostKeyChecking no',
  ];
  const remote = await startRemote({ skip }, world, { client, without: ['tmux'], noisy: true });
  const { reins } = world;
  const refusal = async (...args) => {
    const { code, stderr } = await reins.attempt(...args);
    expect(code, stderr).not.toBe(0);
    return stderr;
  };
  const add = (address) => refusal('project', 'add', '--', address);

  expect(await add('-oProxyCommand=true:x')).toContain('cannot start with a hyphen');
  expect(await add('a b:x')).toContain('is not a host');
  expect(remote.proxy.attempts()).toBe(0);
  expect(await add('nowhere:x')).toMatch(/nowhere was not found.*ssh config/);
  expect(await add('stranger:x')).toMatch(/stranger refused the login.*Permission denied/);
  expect(remote.proxy.attempts()).toBe(1);
  expect(await add('box:missing')).toContain('The folder missing does not exist on box');
  expect(await add('box:.profile')).toContain('is a file, not a folder');
  expect(await refusal('remote', 'connect', 'box')).toMatch(/box has no tmux.*Install tmux 3.2/);
  remote.write('bin/tmux', '#!/bin/sh\necho tmux 2.9a', 0o755);
  expect(await refusal('remote', 'connect', 'box')).toContain('box has tmux 2.9a, which is too old');

  await remote.changeHostKey();
  await expect.poll(() => reins('remote', 'ls')).toMatch(/box +idle/);
  for (const host of ['box', 'careless'])
    expect(await add(`${host}:project`)).toMatch(/host key of \w+ has changed.*line 1 of .*known_hosts/);
  expect(remote.logins()).toBe(1);
  remote.proxy.cut();
  expect(await add('box:project')).toContain('box cannot be reached');
  expect(await reins('project', 'ls', '--json')).toBe('[]');
});

test("a remote project's folder, settings and CLIs are those of its host", async ({ world, skip }) => {
  const remote = await startRemote({ skip }, world);
  const { reins } = world;
  remote.sh('sed -i "/^export PATH/s|:/home/tools/node_modules/.bin||" .bashrc; ln -s /usr project/out');
  remote.write('bin/pi', '#!/bin/sh\necho 7.7.7', 0o755);
  remote.write('project/.reins/config.json', '{ "defaultPolicy": "plan" }');
  await reins('project', 'add', remote.address);

  const { harnesses, hosts } = JSON.parse(await reins('doctor', '--host', 'box', '--json'));
  expect(hosts).toEqual([{ name: 'box', status: 'connected', message: null, problem: null }]);
  expect(harnesses.filter(({ status }) => status === 'ready')).toMatchObject([
    { id: 'pi', version: '7.7.7', path: `${remote.home}/bin/pi` },
    { id: 'shell' },
  ]);
  const run = async (...args) => (await reins.attempt('run', ...args, '--project', 'project')).stderr;
  expect(await run('claude')).toMatch(/Claude Code was not found on box.*Install it with/);
  expect(await run('shell', '--cwd', 'out')).toContain('leads to /usr, which is outside the project');

  expect(await reins('project', 'trust', 'project', '--yes')).toContain(
    `${remote.address}/.reins/config.json`,
  );
  await reins('config', 'set', 'maxPolicy', 'ask', '--project', 'project');
  expect(JSON.parse(remote.sh('cat project/.reins/config.json'))).toEqual({
    defaultPolicy: 'plan',
    maxPolicy: 'ask',
  });

  // Both machines have this folder.
  expect(await reins('project', 'add', 'box:/usr')).toBe('usr');
  expect(await reins('project', 'add', '/usr')).toBe('usr-2');
});

test('a held link comes back by itself, and a refused channel opens no second one', async ({
  world,
  skip,
}) => {
  const server = ['MaxSessions 2', 'AllowTcpForwarding no'];
  const remote = await startRemote({ skip }, world, { server });
  const machine = await (await openMachines(world)).reach(remote.host);
  const { link } = machine;
  await machine.login.settled();
  const starts = await Promise.allSettled([machine.start(['cat']), machine.start(['cat'])]);
  expect(starts.find(({ reason }) => reason).reason.message).toContain('Raise MaxSessions');
  await expect(link.forward('0:127.0.0.1:1')).rejects.toMatchObject({ code: 'refused' });
  expect(remote.proxy.attempts()).toBe(1);

  const release = link.hold();
  const running = machine.run(['sleep', '600']);
  remote.proxy.cut();
  await expect(running).rejects.toMatchObject({ code: 'disconnected' });
  await expect(machine.readFile('/etc/passwd', 1000)).rejects.toMatchObject({ code: 'disconnected' });
  await expect
    .poll(() => link.state)
    .toMatchObject({ status: 'reconnecting', message: expect.stringContaining('cannot be reached') });
  await until('more tries', () => remote.proxy.attempts() > 3);
  remote.proxy.restore();
  await statusOf(link).toBe('connected');
  expect((await machine.run(['true'])).code).toBe(0);

  remote.write('.ssh/authorized_keys', '');
  remote.proxy.cut();
  remote.proxy.restore();
  const stale = await questionOf(link);
  expect(link.state.status).toBe('reconnecting');
  const muchLater = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 100_000);
  const cancelled = link.connect().catch(({ code }) => code);
  muchLater.mockRestore();
  await until('a new question', () => link.state.question && link.state.question.id !== stale.id);
  link.answer(link.state.question.id, null);
  expect(await cancelled).toBe('refused');
  await expect
    .poll(() => link.state)
    .toEqual({ status: 'failed', message: 'The login to box was cancelled.', question: null });
  link.hold();
  expect(link.state.status).toBe('failed');
  expect(remote.log()).not.toContain('Authentication failure');
  release();
});

test("the user's agent is forwarded only where their config says so", async ({ world, skip }) => {
  const client = ['IdentityAgent SSH_AUTH_SOCK', 'Host trusted\n  ForwardAgent yes'];
  await startRemote({ skip }, world, { client });
  world.env.SSH_AUTH_SOCK = join(world.dataFolder, 'agent');
  spawn('ssh-agent', ['-D', '-a', world.env.SSH_AUTH_SOCK], { env: world.env, stdio: 'ignore' });
  await until('the agent', () => existsSync(world.env.SSH_AUTH_SOCK));
  const machines = await openMachines(world);
  const hasAgent = async (host) =>
    (await (await machines.reach(host)).run(['printenv', 'SSH_AUTH_SOCK'])).code === 0;
  expect([await hasAgent('box'), await hasAgent('trusted')]).toEqual([false, true]);
  const port = await freePort();
  await machines.remote('box').link.forward(`127.0.0.1:${port}:${world.model.url.replace('http://', '')}`);
  expect(await fetch(`http://127.0.0.1:${port}/`)).toHaveProperty('status');
});

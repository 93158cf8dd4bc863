import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { argvOf } from '../support/processes.ts';
import { LOGIN_SHELLS } from '../support/remote-user.ts';
import { test } from '../support/vitest.ts';
import { killHard } from './fake-agent/index.ts';
import { remoteHost } from './fake-agent/remote.ts';

const FOLDER = `it's a "fol\\der" !! $HOME #{pid} 100% 漢`;
const PROMPT = `${`say 'a' "b" $(touch made) \`c\` \\n !! %s #{d}; 漢字\n`.repeat(1400)}end;`;
const MARKERS = { CLAUDECODE: '1', CLAUDE_CODE_CHILD_SESSION: '1', CLAUDE_CODE_SESSION_ID: 'x' };

const callTool = (url, token, title) => `fetch(${JSON.stringify(url)}, {
  method: 'POST',
  headers: { authorization: 'Bearer ${token}', 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
  body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'set_title', arguments: { title: '${title}' } } }),
}).then((response) => process.exit(response.ok ? 0 : 1), () => process.exit(1))`;

test.for(LOGIN_SHELLS)(
  'under %s an agent gets its exact launch, and resumes',
  async (shell, { world, skip, expect }) => {
    Object.assign(world.env, MARKERS);
    const inherited = Object.entries({ ...MARKERS, CLAUDE_CONFIG_DIR: '/home/dev/.claude' }).map((entry) =>
      entry.join('='),
    );
    const host = await remoteHost({ skip, expect }, world, {
      shell,
      noisy: true,
      server: [`SetEnv ${inherited.join(' ')}`],
    });
    const { remote } = host;
    const cwd = join(remote.project, FOLDER);
    remote.sh('mkdir "$1"', cwd);
    expect(Buffer.byteLength(PROMPT)).toBeGreaterThan(64 * 1024);

    const id = await host.launch('claude', { cwd, prompt: PROMPT });
    const seen = await host.agent(id).seen();
    expect(seen.args.at(-1)).toBe(PROMPT);
    expect(seen.cwd).toBe(cwd);
    expect(seen.env).toMatchObject({
      CLAUDE_CONFIG_DIR: '/home/dev/.claude',
      TERM: 'xterm-256color',
      TERM_PROGRAM: 'Reins',
    });
    expect(Object.keys(seen.env).filter((name) => name in MARKERS || /^TMUX|^reins_/.test(name))).toEqual([]);
    const nativeId = seen.args[seen.args.indexOf('--session-id') + 1];
    await host.becomes(id, {
      state: 'idle',
      host: 'box',
      pid: seen.pid,
      nativeId,
      branch: 'main',
      toolsProblem: null,
    });

    await host.call('sessions.stop', { id });
    expect(host.pidsOf(id)).toEqual([]);
    await host.call('sessions.resume', { id });
    await host.becomes(id, { state: 'idle' });
    expect((await host.agent(id).seen()).args.slice(0, 2)).toEqual(['--resume', nativeId]);

    const terminal = await host.launch('shell', { cwd });
    await host.becomes(terminal, { state: 'idle' });
    await host.call('sessions.send', { id: terminal, text: 'sh -c "expr 6000 + 7; exec sleep 600"' });
    await host.shows(terminal, '6007');
    await host.becomes(terminal, { state: 'working' });

    for (const each of [id, terminal]) await host.call('sessions.remove', { id: each });
    expect(host.pidsOf(terminal)).toEqual([]);
    await expect.poll(host.leftovers).toBe('');
  },
);

test('a key goes to a host only by choice and only into the environment, with packs and tools', async ({
  world,
  skip,
  expect,
}) => {
  const key = 'canary-key-of-work';
  world.env.WORK_KEY = key;
  world.write('kit/skills/knots/SKILL.md', '---\nname: knots\ndescription: Ties knots.\n---\nPull.\n');
  const binary = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
  const program = world.write('kit/skills/knots/tie', '', 0o755);
  writeFileSync(program, binary);
  const host = await remoteHost({ skip, expect }, world);
  const { remote } = host;
  await world.reins('pack', 'add', join(world.home, 'kit'));
  await world.reins('account', 'add', 'claude', 'work', '--key-env', 'WORK_KEY');

  await expect(host.launch('aider')).rejects.toThrow('Reins does not run Aider on a remote host');
  await expect(host.launch('claude', { account: 'work' })).rejects.toThrow('has not been allowed onto box');
  await world.reins('config', 'set', 'hosts.box.sendKeys', 'true');
  const id = await host.launch('claude', { account: 'work' });
  const { env, args } = await host.agent(id).seen();
  expect(Object.keys(env).filter((name) => env[name] === key)).toEqual(['REINS_ACCOUNT_KEY']);

  const exposed = [
    world.pids().flatMap(argvOf).join(' '),
    remote.sh(`ps -eww -o args; find .local/state -type f -not -path '*/spool/*' -exec cat {} +
      for socket in /tmp/tmux-*/*; do tmux -S $socket show-environment -g \\; show-environment \\; show-messages; done`),
  ].join();
  expect(exposed).toContain('pane.sh');
  expect(exposed).not.toContain(key);
  expect(exposed).not.toContain(env.REINS_TOKEN);
  expect(remote.sh('find .local/state/reins -type d -perm /077')).toBe('');

  const flagValue = (flag) => args.find((arg) => arg.startsWith(flag)).slice(flag.length);
  const copy = join(flagValue('--plugin-dir='), 'skills/knots/tie');
  expect(readFileSync(remote.local(copy))).toEqual(binary);
  remote.sh('test -x "$1"', copy);

  // The address outlives the link, the app and the keeper.
  const { url } = JSON.parse(readFileSync(remote.local(flagValue('--mcp-config=')), 'utf8')).mcpServers.reins;
  const setsTitle = async (title) => {
    const script = callTool(url, env.REINS_TOKEN, title);
    await expect
      .poll(
        async () => {
          remote.sh('/home/tools/node/bin/node -e "$1" >/dev/null 2>&1 &', script);
          return (await host.session(id)).title;
        },
        { interval: 500 },
      )
      .toBe(title);
  };
  await setsTitle('first');
  await killHard((await world.reins.status()).pid);
  await host.restart();
  await setsTitle('after the app');
  // The old sshd hears nothing of this, and keeps the port.
  remote.proxy.strand();
  await world.killEverything();
  await host.restart();
  await setsTitle('after everything');
  expect(await host.session(id)).toMatchObject({ toolsProblem: null });
});

test('where forwarding is forbidden the state still works, and the tools say why they are missing', async ({
  world,
  skip,
  expect,
}) => {
  const host = await remoteHost({ skip, expect }, world, { server: ['AllowTcpForwarding no'] });
  const id = await host.launch('claude');
  const agent = host.agent(id);
  expect((await agent.seen()).args.join(' ')).not.toContain('--mcp-config');
  await agent.switchTo('0a1b2c3d-0000-4000-8000-000000000000', 'clear');
  await host.becomes(id, {
    state: 'idle',
    nativeId: '0a1b2c3d-0000-4000-8000-000000000000',
    toolsProblem: expect.stringContaining('box does not allow forwarding'),
  });

  host.remote.write('bin/claude', '#!/bin/sh\necho "no licence" >&2; exit 3\n', 0o755);
  await host.becomes(await host.launch('claude'), {
    end: { reason: 'failed', message: 'Claude Code exited with code 3 before it was ready: no licence' },
  });
});

test('stopping all and quitting leaves nothing on a host', async ({ world, skip, expect }) => {
  const host = await remoteHost({ skip, expect }, world);
  const ids = await Promise.all(Array.from({ length: 8 }, () => host.launch('shell')));
  for (const id of ids) await host.becomes(id, { state: 'idle' });
  await world.reins('quit', '--stop-all');
  await expect.poll(host.leftovers).toBe('');
});

test('a keeper that is killed in mid-output leaves no tmux client behind', async ({
  world,
  skip,
  expect,
}) => {
  const host = await remoteHost({ skip, expect }, world);
  const id = await host.launch('shell');
  await host.becomes(id, { state: 'idle' });
  await host.call('sessions.send', {
    id,
    text: 'until [ -e ~/go ]; do sleep 0.05; done; seq 2000000; touch ~/done',
  });
  const clients = () => host.remote.sh('pgrep -f "[t]mux .*pause-after"; true').split('\n');
  const [client] = clients();
  const [keeper] = (await host.call('host.status', {})).keeperPids;
  process.kill(keeper, 'SIGSTOP');
  host.remote.sh('touch go');
  await expect.poll(() => host.remote.sh('ls')).toContain('done');
  process.kill(keeper, 'SIGKILL');
  await expect.poll(clients).not.toContain(client);
  await expect.poll(() => host.read(id).catch(() => '')).toContain('2000000');
});

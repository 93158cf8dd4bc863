import { once } from 'node:events';
import { chmodSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect } from 'vitest';
import { WebSocket } from 'ws';
import { hostApi, killHard, test } from './fake-agent/index.ts';

test('malformed calls get an error, change nothing and leave the host running', async ({ world }) => {
  await world.reins('project', 'add', '.');
  const api = await hostApi(world);
  const launch = { project: 'project', profile: 'shell' };
  for (const [method, params, cause] of [
    ['constructor', {}, /no method "constructor"/],
    ['sessions.launch', { ...launch, command: 'rm' }, /Unrecognized key: "command"/],
    ['sessions.launch', { ...launch, prompt: 'a\0b' }, /NUL/],
    ['sessions.launch', { ...launch, cwd: '..' }, /outside the project/],
    ['sessions.launch', { ...launch, size: { cols: 0, rows: 1e9 } }, /size\.cols/],
    ['sessions.launch', null, /expected object/],
    ['projects.add', { path: 'relative' }, /not a full path/],
    ['terminal.input', { view: 7, data: 'x' }, /not attached/],
    ['desktop.pickFolder', {}, /needs the desktop app/],
  ]) {
    await expect(api.call(method, params)).rejects.toThrow(cause);
  }

  const path = join(world.dataFolder, 'run/host.sock');
  expect(statSync(path).mode & 0o777).toBe(0o600);
  const raw = connect(path);
  raw.write('null\n[]\nnot json\n');
  expect(await text(raw)).toContain('Each line must be one JSON value');
  expect((await api.call('state.get', {})).sessions).toEqual([]);
});

test('a sockets folder that others can enter is refused', async ({ world }) => {
  await world.reins('quit');
  chmodSync(join(world.dataFolder, 'run'), 0o777);
  await expect(world.reins.ls()).rejects.toThrow(/mode 0700/);
});

test('the browser API needs the token, our host name and our origin', async ({ world }) => {
  const url = new URL(await world.reins.serve());
  const token = url.hash.replace('#token=', '');
  expect(url.hostname).toBe('127.0.0.1');
  const open = (secret, headers) => {
    const socket = new WebSocket(`ws://${url.host}/api`, ['reins', secret], { headers });
    return once(socket, 'open').then(() => socket);
  };
  await expect(open('wrong', { origin: url.origin })).rejects.toThrow(/401/);
  await expect(open(token, { origin: 'http://127.0.0.1:1' })).rejects.toThrow(/401/);
  await expect(open(token, { origin: 'null' })).rejects.toThrow(/401/);
  await expect(open(token, { origin: 'http://other.test', host: 'other.test' })).rejects.toThrow(/401/);

  const socket = await open(token, { origin: url.origin });
  for (const method of ['web.status', 'web.revoke', 'web.stop']) {
    socket.send(JSON.stringify({ id: 1, method, params: {} }));
    expect(JSON.parse((await once(socket, 'message'))[0]).error.message).toMatch(/from a browser/);
  }

  const status = async (path, headers) => {
    const [response] = await once(get({ host: url.hostname, port: url.port, path, headers }), 'response');
    return response.resume().statusCode;
  };
  expect(await status('/')).toBe(200);
  expect(await status('/', { host: 'other.test' })).toBe(403);
  expect(await status('/../main/cli.cjs')).toBe(404);
  expect(await status('/api', { authorization: `Bearer ${token}` })).toBe(204);
  expect(await status('/api')).toBe(401);

  const closed = once(socket, 'close');
  const renewed = new URL(await world.reins('serve', '--revoke')).hash.replace('#token=', '');
  await closed;
  await expect(open(token, { origin: url.origin })).rejects.toThrow(/401/);
  await open(renewed, { origin: url.origin });
  expect(await world.reins.serve()).not.toContain(renewed);
});

test("an agent's token opens its own session's tools, through a host crash and until it ends", async ({
  world,
  launch,
}) => {
  const [agent, other] = [await launch(), await launch()];
  const { args, env } = await agent.seen();
  const config = args.find((arg) => arg.startsWith('--mcp-config=')).replace('--mcp-config=', '');
  const { url } = JSON.parse(readFileSync(config, 'utf8')).mcpServers.reins;
  const headers = { authorization: `Bearer ${env.REINS_TOKEN}` };
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  const setTitle = (title) => client.callTool({ name: 'set_title', arguments: { title } });

  await killHard((await world.reins.status()).pid);
  await world.reins.status();
  await setTitle('Fix \x1b[2J the\nparser');
  expect((await agent.session()).title).toBe('Fix [2J the parser');
  expect((await other.session()).title).toBe('Claude Code');
  await world.reins('rename', agent.id, 'Mine');
  await setTitle('Theirs');
  expect((await agent.session()).title).toBe('Mine');

  const post = async (sent) => (await fetch(url, { method: 'POST', headers: sent, body: '{}' })).status;
  expect(await post({ authorization: 'Bearer wrong' })).toBe(401);
  expect(await post({ ...headers, origin: 'http://other.test' })).toBe(403);
  await world.reins('stop', agent.id);
  expect(await post(headers)).toBe(401);
});

test('settings keep their comments and their link, and a broken file is left alone', async ({
  world,
  launch,
}) => {
  const path = join(world.dataFolder, 'settings.json');
  const target = world.write(
    'dotfiles/reins.json',
    '\ufeff// mine\r\n{\r\n  "defaultPolicy": "plan", // careful\r\n}\r\n',
  );
  symlinkSync(target, path);
  expect((await (await launch()).session()).policy).toBe('plan');
  const api = await hostApi(world);
  await api.call('settings.set', { path: ['theme'], value: 'dark' });
  expect(readFileSync(target, 'utf8')).toMatch(/\/\/ mine.*"theme": "dark"/s);
  expect(readFileSync(target, 'utf8')).toContain('// careful');

  const widen = { path: ['harnesses', 'claude', 'extraArgs'], value: ['--dangerously-skip-permissions'] };
  await expect(api.call('settings.set', widen)).rejects.toThrow(/not allowed as an extra argument/);

  const broken = '{\n  "theme": "dark"\n  "maxPolicy": "plan"\n}';
  writeFileSync(target, broken);
  await expect(launch()).rejects.toThrow(/settings\.json cannot be used\. Line 3: comma expected/);
  await expect(api.call('settings.set', { path: ['theme'], value: 'light' })).rejects.toThrow(/Line 3/);
  expect(readFileSync(target, 'utf8')).toBe(broken);
  expect(await world.reins.ls()).toHaveLength(1);
});

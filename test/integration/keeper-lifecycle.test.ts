import { once } from 'node:events';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { MAX_BODY_BYTES } from '../../src/main/keeper/callback-relay.ts';
import { startKeeper, test } from '../support/keeper.ts';

const onLinux = test.runIf(process.platform === 'linux');

test('the socket is private, and goes when the keeper is empty and alone', async ({ keeper }) => {
  expect(statSync(keeper.socketPath).mode & 0o777).toBe(0o600);
  const terminal = await keeper.run('umask; read end');
  await terminal.shows(process.umask().toString(8).padStart(4, '0'));
  await terminal.type('\r');
  keeper.socket.end();
  expect(await keeper.exited).toEqual([0, null]);
  expect(existsSync(keeper.socketPath)).toBe(false);
  expect(JSON.parse(terminal.file('exit.json')).exitCode).toBe(0);
});

test('a retired keeper reports its last exit and then ends', async ({ keeper }) => {
  const terminal = await keeper.run('read end; exit 7');
  await keeper.rpc.call('retire', null);
  await terminal.type('\r');
  expect(await terminal.exit).toMatchObject({ exitCode: 7 });
  expect(await keeper.exited).toEqual([0, null]);
});

test('the newest connection replaces the one before', async ({ keeper }) => {
  const closed = once(keeper.socket, 'close');
  await keeper.connect();
  await closed;
  await (await keeper.run('echo alive; read end')).shows('alive');
});

test('a launch or call that cannot work says why', async ({ keeper }) => {
  const missing = join(keeper.root, 'missing');
  await expect(keeper.run('', { cwd: missing })).rejects.toThrow(`The folder ${missing} does not exist`);
  await expect(keeper.run('', { file: missing })).rejects.toThrow(`The program ${missing} does not exist`);
  await expect(keeper.rpc.call('read', { id: 'gone', all: false })).rejects.toMatchObject({
    code: 'not-found',
  });
  await expect(keeper.rpc.call('toString', null)).rejects.toThrow('no method named toString');
  const { id } = await keeper.run('read end');
  await expect(keeper.run('', { id })).rejects.toThrow('already running');
});

onLinux(
  'descriptors are back at their baseline after 600 exits and 50 failed launches',
  async ({ keeper }) => {
    const open = () => readdirSync(`/proc/${keeper.child.pid}/fd`).length;
    await (await keeper.run('true')).exit;
    const baseline = open();
    for (let round = 0; round < 50; round++) {
      await Promise.all(Array.from({ length: 12 }, async () => (await keeper.run('echo brief')).exit));
      await expect(keeper.run('', { file: 'no-such-program' })).rejects.toThrow('does not exist');
    }
    await expect.poll(open).toBe(baseline);
    expect(keeper.log).toBe('');
  },
);

onLinux('a program inherits no descriptor but its own terminal', async ({ keeper }) => {
  await keeper.run('read end');
  const terminal = await keeper.run('echo ready; read end');
  await terminal.shows('ready');
  expect(readdirSync(`/proc/${terminal.pid}/fd`)).toEqual(['0', '1', '2']);
});

test('a request is relayed to main and its answer comes back', async ({ keeper }) => {
  keeper.rpc.on('callback', ({ request, method, path, headers, body }) => {
    const response = {
      status: 201,
      headers: { 'x-seen': headers.authorization },
      body: `${method} ${path} ${body}`,
    };
    keeper.rpc.notify('callbackResponse', { request, response });
  });
  const post = (body) =>
    fetch(`${keeper.hello.callbackUrl}/mcp?a=1`, {
      method: 'POST',
      headers: { authorization: 'token' },
      body,
    });
  const response = await post('é');
  expect([response.status, response.headers.get('x-seen'), await response.text()]).toEqual([
    201,
    'token',
    'POST /mcp?a=1 é',
  ]);
  expect((await post('x'.repeat(MAX_BODY_BYTES + 1))).status).toBe(413);
});

test('a request fails when main goes, and a new one waits for the next main', async ({ keeper }) => {
  await keeper.run('read end');
  const { callbackUrl } = keeper.hello;
  keeper.rpc.on('callback', () => keeper.socket.destroy());
  expect((await fetch(callbackUrl)).status).toBe(503);

  const waiting = fetch(callbackUrl);
  await keeper.connect((rpc) =>
    rpc.on('callback', ({ request }) =>
      rpc.notify('callbackResponse', { request, response: { status: 200, headers: {}, body: 'back' } }),
    ),
  );
  expect(await (await waiting).text()).toBe('back');
});

test.concurrent('a request that no main comes for gets a 503', async ({ keeper }) => {
  await keeper.run('read end');
  await once(keeper.socket.end(), 'close');
  expect((await fetch(keeper.hello.callbackUrl)).status).toBe(503);
});

test.concurrent('a keeper that main never connects to ends by itself', async ({ onTestFinished }) => {
  const keeper = await startKeeper();
  onTestFinished(() => keeper.dispose());
  expect(await keeper.exited).toEqual([0, null]);
});

import { execFileSync, spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findDesktopRuntime, STAND_IN_SWITCH } from '../../src/main/cli/desktop-runtime.ts';
import { locateDataFolder } from '../../src/main/system/data-folder.ts';
import { connectToHost } from '../../src/main/system/host-client.ts';
import { installRemoteFakeAgent, useOnlyFakeAgent } from '../integration/fake-agent/control.ts';
import { useFakeClock } from '../support/clock.ts';
import { ROOT } from '../support/paths.ts';
import { procFile } from '../support/processes.ts';
import { startRemote } from '../support/sshd.ts';
import { until } from '../support/until.ts';
import { createWorld } from '../support/world.ts';

export const CANARY = 'a-key-that-no-log-may-hold';

function skip(condition, reason) {
  if (condition) throw new Error(reason);
}

/** A user with a scripted CLI here and on a remote host, a data folder on a small disk, and a clock to set. */
export async function createRig() {
  const world = await createWorld();
  useOnlyFakeAgent(world);
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=96m,mode=700', 'none', world.dataFolder]);
  world.onDispose(() => execFileSync('umount', ['--lazy', world.dataFolder]));
  const remote = await startRemote({ skip }, world);
  installRemoteFakeAgent(remote);
  const journals = [world.write('fake-journal', ''), remote.local(remote.write('fake-journal', ''))];
  world.env.SOME_API_KEY = CANARY;
  const setClock = useFakeClock(world);
  const desktop = findDesktopRuntime(ROOT, { ...process.env, [STAND_IN_SWITCH]: '1' });
  skip(desktop.unavailable, desktop.unavailable);
  const commands = {
    desktop,
    windowless: { command: process.execPath, args: [join(ROOT, 'out/main/serve.cjs')] },
  };
  const data = locateDataFolder(world.env);
  const hosts = new Set();

  /** One call on a connection of its own, as a command makes it. It rejects if no host is up. */
  async function call(method, params = {}) {
    const host = await connectToHost(data);
    if (!host) throw new Error('No host is up.');
    return host.rpc.call(method, params).finally(() => host.socket.end());
  }

  function startHost(kind) {
    const { command, args } = commands[kind];
    const child = spawn(command, args, { env: world.env, cwd: world.home, stdio: 'ignore' });
    hosts.add(child.on('exit', () => hosts.delete(child)));
  }

  const status = () => call('host.status').catch(() => undefined);
  const sessions = async () => (await call('state.get')).sessions;
  const log = () =>
    ['host.log.1', 'host.log']
      .map((name) => join(data.root, name))
      .filter(existsSync)
      .map((path) => readFileSync(path, 'utf8'))
      .join('');

  return {
    ...{ world, remote, data, hosts, call, startHost, status, sessions, log, setClock },
    dispose: world.dispose,
    /** The world's processes whose command line matches. */
    find: (pattern) => world.pids().filter((pid) => pattern.test(procFile(pid, 'cmdline'))),
    /** What the agents themselves wrote down. */
    witnessed: () =>
      journals
        .flatMap((path) => readFileSync(path, 'utf8').match(/.+/g) ?? [])
        .map((line) => JSON.parse(line)),

    /** Waits for a host, of that kind if one is named. A start may fail on a full disk, and is then tried again. */
    ensureHost: (kind) =>
      until('a host', async () => {
        const found = await status();
        if (found && (kind ?? found.kind) === found.kind) return found;
        if (hosts.size === (found ? 1 : 0)) startHost(kind ?? 'windowless');
      }),

    async describe() {
      const all = await sessions().catch(() => []);
      const lines = all.map(({ id, host, state, detail, queued, end }) =>
        [id, host, state, detail, queued, end?.message].join(' '),
      );
      return [...lines, ...new Set(log().match(/(?<=^\d\S+ ).*/gm))].join('\n');
    },
  };
}

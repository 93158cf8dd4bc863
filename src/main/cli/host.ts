import { isDisconnection, ReinsError } from '../../shared/errors.ts';
import type { Session, SessionState } from '../../shared/model.ts';
import { locateDataFolder, prepareDataFolder } from '../system/data-folder.ts';
import { connectToHost, type HostClient } from '../system/host-client.ts';
import { omitEnv, outsideAnySession } from '../system/session-env.ts';
import { settingVariables } from '../system/setting-variables.ts';
import { spawnUntilReady } from '../system/spawn-ready.ts';
import { hostCommand } from './runtime.ts';

/** A host that has just started can be replaced at once, by the desktop app opening. */
const START_ATTEMPTS = 3;

export type Api = HostClient['rpc'];

export function runningHost(): Promise<HostClient | undefined> {
  const data = locateDataFolder();
  prepareDataFolder(data);
  return connectToHost(data);
}

/** The running host, or a windowless one started for the purpose. */
export async function anyHost(): Promise<HostClient> {
  for (let attempt = 0; ; attempt++) {
    const host = await runningHost();
    if (host) return host;
    if (attempt === START_ATTEMPTS) throw new ReinsError('refused', 'Reins starts, but cannot be reached.');
    const { command, args, env: added } = hostCommand();
    // A setting given to this one command must not outlive it in the host.
    const inherited = omitEnv(outsideAnySession(process.env), Object.keys(settingVariables(process.env)));
    const env = { ...inherited, ...added, REINS_HOME: locateDataFolder().root };
    await spawnUntilReady('Reins', command, args, env);
  }
}

export async function withHost<Result>(use: (api: Api) => Promise<Result>): Promise<Result> {
  const { rpc, socket } = await anyHost();
  try {
    return await use(rpc);
  } finally {
    socket.end();
  }
}

/** For work that changes nothing or has a key, and so can be repeated on the next host if this one quits. */
export async function acrossHosts<Result>(work: () => Promise<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (!isDisconnection(error) || attempt === START_ATTEMPTS) throw error;
    }
  }
}

export function withAnyHost<Result>(use: (api: Api) => Promise<Result>): Promise<Result> {
  return acrossHosts(() => withHost(use));
}

export function waitFor(id: string, states: SessionState[], seconds: number | undefined): Promise<Session> {
  const deadline = seconds === undefined ? undefined : performance.now() + seconds * 1000;
  return withAnyHost((api) =>
    api.call('sessions.wait', {
      id,
      states,
      timeoutMs: deadline && Math.max(0, deadline - performance.now()),
    }),
  );
}

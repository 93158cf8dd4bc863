/** What Reins sets for the processes of a session. */
export const SESSION_ENV = {
  /** Also how Reins finds those processes, wherever they have moved in the process tree. */
  session: 'REINS_SESSION',
  token: 'REINS_TOKEN',
  hook: 'REINS_HOOK',
} as const;

export type Env = Record<string, string>;

export function omitEnv(env: NodeJS.ProcessEnv, names: readonly string[]): Env {
  const kept = Object.entries(env).filter(([name, value]) => value !== undefined && !names.includes(name));
  return Object.fromEntries(kept) as Env;
}

/** The environment for a host or keeper, which must not count as part of a session that started it. */
export function outsideAnySession(env: NodeJS.ProcessEnv): Env {
  return omitEnv(env, [...Object.values(SESSION_ENV), 'ELECTRON_RUN_AS_NODE']);
}

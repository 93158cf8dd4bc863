import type { Env } from './session-env.ts';

const SETTING_VARIABLE = /^REINS_(DEFAULT_POLICY|MAX_POLICY|GUIDANCE|\w+_(MODEL|EFFORT|ACCOUNT))$/;

/** The variables in an environment that stand for a setting. An empty one counts as unset. */
export function settingVariables(env: NodeJS.ProcessEnv): Env {
  return Object.fromEntries(
    Object.entries(env).filter(([name, value]) => value && SETTING_VARIABLE.test(name)),
  ) as Env;
}

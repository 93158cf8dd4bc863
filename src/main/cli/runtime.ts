import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ReinsError } from '../../shared/errors.ts';
import { IS_WINDOWS } from '../system/platform.ts';
import { type Env, outsideAnySession } from '../system/session-env.ts';

export const ROOT = join(import.meta.dirname, '../..');

/** The command itself runs on older versions too. */
const HOST_NODE_MAJOR = 26;

export interface Command {
  command: string;
  args: string[];
  env?: Env;
}

export function hostCommand(...args: string[]): Command {
  const words = [join(import.meta.dirname, 'serve.cjs'), ...args];
  if (process.versions.electron)
    return { command: process.execPath, args: words, env: { ELECTRON_RUN_AS_NODE: '1' } };
  const own = Number.parseInt(process.versions.node, 10) >= HOST_NODE_MAJOR;
  const command = own ? process.execPath : join(ROOT, '.runtime/node/bin/node');
  if (!existsSync(command)) {
    throw new ReinsError(
      'refused',
      `Reins needs Node ${HOST_NODE_MAJOR}, and this is ${process.version}. Install it, or in a checkout, run "npm run build".`,
    );
  }
  return { command, args: words };
}

/** Hands this terminal to another program, and ends as it does. */
export function becomeProcess({ command, args, env: added }: Command): void {
  const env = { ...outsideAnySession(process.env), ...added };
  if (!IS_WINDOWS) process.execve?.(command, [command, ...args], env);
  const child = spawn(command, args, { env, stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  child.on('exit', (code) => process.exit(code ?? 1));
}

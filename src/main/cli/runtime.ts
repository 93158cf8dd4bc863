import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ReinsError } from '../../shared/errors.ts';
import { outsideAnySession } from '../system/session-env.ts';

export const ROOT = join(import.meta.dirname, '../..');

/** The command itself runs on older versions too. */
const HOST_NODE_MAJOR = 26;

export interface Command {
  command: string;
  args: string[];
}

export function hostCommand(...args: string[]): Command {
  const own = Number.parseInt(process.versions.node, 10) >= HOST_NODE_MAJOR;
  const command = own ? process.execPath : join(ROOT, '.runtime/node/bin/node');
  if (!existsSync(command)) {
    throw new ReinsError(
      'refused',
      `Reins needs Node ${HOST_NODE_MAJOR}, and this is ${process.version}. Install it, or run "npm run build" in ${ROOT}.`,
    );
  }
  return { command, args: [join(import.meta.dirname, 'serve.cjs'), ...args] };
}

/** Hands this terminal to another program, and ends as it does. */
export function becomeProcess({ command, args }: Command): void {
  const env = outsideAnySession(process.env);
  process.execve?.(command, [command, ...args], env);
  const child = spawn(command, args, { env, stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  child.on('exit', (code) => process.exit(code ?? 1));
}

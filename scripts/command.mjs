import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';

export const ROOT = resolve(import.meta.dirname, '..');

/** Ends the script with `message`, if there is one, and no stack trace. */
export class Failure extends Error {
  constructor(message, exitCode = 1) {
    super(message);
    this.exitCode = exitCode;
  }
}

export const succeeds = ([command, ...args], options) =>
  spawnSync(command, args, { stdio: 'ignore', ...options }).status === 0;

/** Runs a command on this terminal. It explains its own failure, and gets the signals meant for us. */
export async function run([command, ...args], options) {
  const child = spawn(command, args, { cwd: ROOT, stdio: 'inherit', ...options });
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  const forward = (signal) => child.kill(signal);
  for (const signal of signals) process.on(signal, forward);
  const [code] = await once(child, 'exit');
  for (const signal of signals) process.off(signal, forward);
  if (code !== 0) throw new Failure('', code ?? 1);
}

/** Runs a script's work, and reports a `Failure` as that asks. */
export async function runScript(work) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (error.message) console.error(error.message);
    process.exitCode = error.exitCode;
  }
}

import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { IS_WINDOWS } from './platform.ts';
import type { Env } from './session-env.ts';
import { spawnDetached } from './spawn-detached.ts';

export const MAX_STDERR_LENGTH = 16_000;
const NOT_FOUND = 127;

export interface StartOptions {
  cwd?: string;
  /** The whole environment. The default is what the machine gives a command, without the login shell's additions. */
  env?: Env;
}

export interface Ending {
  /** As a shell has it: 127 if the program could not start, and 128 plus the number of a signal. */
  code: number;
  /** The end of what it wrote there. */
  stderr: string;
}

/** A program on some machine. */
export interface Running {
  stdin: Writable;
  stdout: Readable;
  /** Settles once `stdout` has been read to its end. It rejects only with `disconnected`. */
  ended: Promise<Ending>;
  /** Ends the program and its process group. */
  kill(): void;
}

export interface LocalProcess extends Running {
  stderr: Readable;
  /** The program has gone, though a child of it may hold its output open. */
  exited: Promise<number>;
}

export function lastLine(text: string): string {
  return text.trim().split(/\r?\n/).at(-1) ?? '';
}

/** In a session of its own a program cannot take our terminal, and a wrapper script dies with its children. */
export function startProcess(
  [file = '', ...args]: readonly string[],
  { cwd, env }: StartOptions,
): LocalProcess {
  // On Windows, each child of a detached program would open a console window.
  const child = spawnDetached(file, args, { cwd, env, detached: !IS_WINDOWS });
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
    stderr = (stderr + chunk).slice(-MAX_STDERR_LENGTH);
  });
  // A program that exits without reading is reported by its code.
  child.stdin.on('error', () => {});
  const codeAt = (event: 'exit' | 'close') =>
    new Promise<number>((resolve) => {
      child.on(event, (code: number | null, signal: NodeJS.Signals) =>
        resolve(code ?? 128 + constants.signals[signal]),
      );
      child.on('error', (error) => {
        stderr = error.message;
        resolve(NOT_FOUND);
      });
    });
  return {
    stdin: child.stdin,
    stdout: child.stdout,
    stderr: child.stderr,
    exited: codeAt('exit'),
    ended: codeAt('close').then((code) => ({ code, stderr })),
    kill() {
      if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
      process.kill(IS_WINDOWS ? child.pid : -child.pid, 'SIGKILL');
    },
  };
}

import { stripVTControlCharacters } from 'node:util';
import { type Machine, type RunOptions, type RunResult, scriptArgv } from './machine.ts';

const MAX_BYTES = 64 * 1024 * 1024;
const MAX_TAIL_LENGTH = 4000;

/** `sh` finds the program and reports a missing one in the same way on every machine. */
const EXEC = 'exec "$@" </dev/null';

export interface CommandOptions extends Pick<RunOptions, 'timeoutMs' | 'from'> {
  cwd: string;
  /** Its errors go to `stdout` too, in their order. */
  merged: boolean;
}

/** Runs a command of the user's or the project's as their shell would, in the folder's sandbox if it has one. */
export async function runProjectCommand(
  machine: Machine,
  argv: readonly string[],
  { merged, ...options }: CommandOptions,
): Promise<RunResult> {
  await machine.login.settled();
  return machine.run(scriptArgv(merged ? `${EXEC} 2>&1` : EXEC, argv), {
    ...{ from: { folder: options.cwd }, ...options, maxBytes: MAX_BYTES },
    env: { ...machine.login.env, NO_COLOR: '1' },
  });
}

/** The end of what a command has printed, as plain text. */
export function tailOf(output: Uint8Array | string): string {
  const decoded =
    typeof output === 'string' ? output : new TextDecoder().decode(output.subarray(-8 * MAX_TAIL_LENGTH));
  const text = stripVTControlCharacters(decoded)
    .replace(/\r+\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, '')
    .trim();
  return text.length > MAX_TAIL_LENGTH ? `…${text.slice(-MAX_TAIL_LENGTH).toWellFormed()}` : text;
}

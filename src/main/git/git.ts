import { delimiter, isAbsolute } from 'node:path';
import { ReinsError } from '../../shared/errors.ts';
import {
  type Machine,
  type Origin,
  onHost,
  type RunOptions,
  type RunResult,
  scriptArgv,
} from '../machines/machine.ts';
import type { Env } from '../system/session-env.ts';
import { lastLine } from '../system/start-process.ts';

const NOT_STARTED = 127;

/** Git has no terminal here. These keep it from asking through a dialog or an editor instead. */
export const UNATTENDED = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
  GIT_EDITOR: ':',
};

const FIXED = {
  ...UNATTENDED,
  // A `status` would otherwise lock the index under the user's own git.
  GIT_OPTIONAL_LOCKS: '0',
  // A repository's config could otherwise have a program run by a mere look at it.
  GIT_CONFIG_PARAMETERS: "'core.fsmonitor='",
  LANGUAGE: 'en',
};

export interface GitOptions extends Omit<RunOptions, 'env' | 'cwd' | 'from'>, Omit<Origin, 'folder'> {
  /** No hook, filter or other program that the folder names can come into play, so it needs no sandbox. */
  runsNothing?: boolean;
  /** Added to the login environment. */
  env?: Env;
}

/** The login environment, less whatever would point git at another repository. Also for programs that call git. */
export async function gitEnv(machine: Machine, added: Env = {}): Promise<Env> {
  await machine.login.settled();
  const own = Object.entries(machine.login.env).filter(([name]) => !name.startsWith('GIT_'));
  const env: Env = { ...Object.fromEntries(own), ...FIXED, ...added };
  // With a relative entry, the repository could supply the program.
  const folders = (env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return { ...env, PATH: folders.join(delimiter) || '/usr/bin:/bin' };
}

/** For a command whose exit code is an answer. It rejects only if git could not start. */
export function tryGit(
  machine: Machine,
  cwd: string,
  args: readonly string[],
  options: GitOptions = {},
): Promise<RunResult> {
  return run(machine, cwd, ['git', ...args], options);
}

/** What git printed. It rejects with git's own complaint unless the command succeeds. */
export async function git(
  machine: Machine,
  cwd: string,
  args: readonly string[],
  options?: GitOptions,
): Promise<Buffer> {
  return outputOf(machine, cwd, await tryGit(machine, cwd, args, options));
}

/** As `git`, as text without its last newline. */
export async function gitText(...call: Parameters<typeof git>): Promise<string> {
  return (await git(...call)).toString().replace(/\n$/, '');
}

/** Fixed `sh` text that calls git several times, for the price of one trip to a host. */
export async function gitScript(
  machine: Machine,
  cwd: string,
  script: string,
  args: readonly string[],
  options: GitOptions = {},
): Promise<Buffer> {
  return outputOf(machine, cwd, await run(machine, cwd, scriptArgv(script, args), options));
}

function gitFailure(machine: Machine, cwd: string, { code, stderr }: RunResult): ReinsError {
  // Advice follows the cause, and warnings come before it.
  const cause = /^(?:fatal|error): (.+)/m.exec(stderr)?.[1] ?? (lastLine(stderr) || `code ${code}`);
  return new ReinsError('refused', `Git failed in ${cwd}${onHost(machine)}: ${cause}`);
}

function outputOf(machine: Machine, cwd: string, result: RunResult): Buffer {
  if (result.code !== 0) throw gitFailure(machine, cwd, result);
  return result.stdout;
}

async function run(machine: Machine, cwd: string, argv: string[], options: GitOptions): Promise<RunResult> {
  const env = await gitEnv(machine, options.env);
  const { runsNothing, writable } = options;
  const from = runsNothing ? undefined : { folder: cwd, writable };
  const result = await machine.run(argv, { ...options, cwd, env, from });
  if (result.code !== NOT_STARTED) return result;
  if (!(await machine.resolve(cwd))?.isFolder)
    throw new ReinsError('not-found', `The folder ${cwd}${onHost(machine)} is gone.`);
  if (!(await machine.findProgram('git', env.PATH)))
    throw new ReinsError('refused', `Git is not installed${onHost(machine)}. Install it, and try again.`);
  return result;
}

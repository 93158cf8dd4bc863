import { homedir, userInfo } from 'node:os';
import { basename, delimiter } from 'node:path';
import { messageOf } from '../../shared/errors.ts';
import type { ShellEnvironment } from '../../shared/model.ts';
import { runProbe } from '../system/run-probe.ts';
import { type Env, omitEnv } from '../system/session-env.ts';
import { Signal } from '../system/signal.ts';
import { newId } from '../system/tokens.ts';

/** Generous, because giving up on a slow rc file makes installed CLIs look missing. */
const LOGIN_LIMIT_MS = 60_000;
const PROBE_ONLY = ['_', 'OLDPWD', 'PWD', 'SHLVL'];

/** The environment of the user's login shell. An app started from the desktop has little of it. */
export class LoginEnvironment {
  readonly changed = new Signal();
  readonly shell: string;
  state: ShellEnvironment = { status: 'waiting' };
  /** The inherited environment until the login shell has answered. */
  env: Env;
  readonly #inherited: Env;
  #reading: Promise<void> | undefined;

  constructor(inherited: Env) {
    this.#inherited = inherited;
    this.env = inherited;
    this.shell = inherited.SHELL || userInfo().shell || '/bin/sh';
  }

  /** Resolves to false if the shell is still being read after `timeoutMs`. */
  settled(timeoutMs?: number): Promise<boolean> {
    return this.changed.until(() => this.state.status !== 'waiting', timeoutMs);
  }

  refresh(): Promise<void> {
    this.#reading ??= this.#read().finally(() => {
      this.#reading = undefined;
    });
    return this.#reading;
  }

  async #read(): Promise<void> {
    this.state = { status: 'waiting' };
    this.changed.emit();
    try {
      this.env = mergeLoginEnv(this.#inherited, await askShell(this.shell, this.#inherited));
      this.state = { status: 'ready' };
    } catch (error) {
      const message = `Reins could not read the environment of ${this.shell}: ${messageOf(error)}.`;
      this.state = { status: 'failed', message };
    }
    this.changed.emit();
  }
}

function askShell(shell: string, env: Env): Promise<Env> {
  const mark = newId();
  // Plain words inside single quotes read the same in every shell.
  const command = `/bin/sh -c 'printf %s ${mark}; /usr/bin/env -0; printf %s ${mark}'`;
  // The C shells accept -l only as their sole argument. A leading hyphen in the name means the same.
  const isCsh = basename(shell).endsWith('csh');
  return runProbe(
    {
      file: shell,
      env,
      cwd: homedir(),
      timeoutMs: LOGIN_LIMIT_MS,
      argv0: isCsh ? `-${basename(shell)}` : shell,
    },
    { args: [...(isCsh ? [] : ['-l']), '-i', '-c', command], read: (stdout) => parseMarkedEnv(stdout, mark) },
  );
}

/** Reads the entries between two marks, so that whatever an rc file prints is ignored. */
export function parseMarkedEnv(output: string, mark: string): Env | undefined {
  const end = output.indexOf(`\0${mark}`);
  if (end === -1) return undefined;
  const entries = output.slice(output.lastIndexOf(mark, end) + mark.length, end).split('\0');
  return Object.fromEntries(
    entries.map((entry) => [entry.slice(0, entry.indexOf('=')), entry.slice(entry.indexOf('=') + 1)]),
  );
}

/** Folders that only the inherited PATH has were put there on purpose, and a profile may have reset them. */
export function mergeLoginEnv(inherited: Env, login: Env): Env {
  const folders = (env: Env) => (env.PATH ?? '').split(delimiter).filter(Boolean);
  const own = folders(inherited).filter((folder) => !folders(login).includes(folder));
  return { ...omitEnv(login, PROBE_ONLY), PATH: [...own, ...folders(login)].join(delimiter) };
}

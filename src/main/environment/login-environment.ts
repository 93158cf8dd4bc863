import { basename, delimiter } from 'node:path';
import { isDisconnection, messageOf } from '../../shared/errors.ts';
import type { ShellEnvironment } from '../../shared/model.ts';
import { type Machine, onHost } from '../machines/machine.ts';
import { runProbe } from '../system/run-probe.ts';
import { type Env, omitEnv } from '../system/session-env.ts';
import { Signal } from '../system/signal.ts';
import { newId } from '../system/tokens.ts';

/** Generous, because giving up on a slow rc file makes installed CLIs look missing. */
const LOGIN_LIMIT_MS = 60_000;
const PROBE_ONLY = ['_', 'OLDPWD', 'PWD', 'SHLVL'];

/** The environment of the user's interactive login shell. A desktop app and an ssh command get little of it. */
export class LoginEnvironment {
  readonly changed = new Signal();
  state: ShellEnvironment = { status: 'waiting' };
  /** The inherited environment until the login shell has answered. */
  env: Env;
  readonly #machine: Machine;
  #inherited: Env;
  #reading: Promise<void> | undefined;

  constructor(machine: Machine, inherited: Env) {
    this.#machine = machine;
    this.#inherited = inherited;
    this.env = inherited;
  }

  get shell(): string {
    return this.#inherited.SHELL ?? '/bin/sh';
  }

  /** Resolves to false if the shell is still being read when the wait is over. */
  settled(timeoutMs?: number, abort?: AbortSignal): Promise<boolean> {
    return this.changed.until(() => this.state.status !== 'waiting', timeoutMs, abort);
  }

  /** Each connection to a host starts from variables of its own. */
  refresh(inherited = this.#inherited): Promise<void> {
    if (this.env === this.#inherited) this.env = inherited;
    this.#inherited = inherited;
    this.#reading ??= this.#read().finally(() => {
      this.#reading = undefined;
    });
    return this.#reading;
  }

  async #read(): Promise<void> {
    const before = this.state;
    this.state = { status: 'waiting' };
    this.changed.emit();
    try {
      // Windows gives every program the user's whole environment.
      if (this.#machine.platform !== 'win32')
        this.env = mergeLoginEnv(this.#inherited, await askShell(this.#machine, this.shell, this.#inherited));
      this.state = { status: 'ready' };
    } catch (error) {
      const message = `Reins could not read the environment of ${this.shell}${onHost(this.#machine)}: ${messageOf(error)}.`;
      this.state =
        isDisconnection(error) && before.status === 'ready' ? before : { status: 'failed', message };
    }
    this.changed.emit();
  }
}

function askShell(machine: Machine, shell: string, env: Env): Promise<Env> {
  const mark = newId();
  // Plain words inside single quotes read the same in every shell.
  const command = `/bin/sh -c 'printf %s ${mark}; /usr/bin/env -0; printf %s ${mark}'`;
  // The C shells accept -l only as their sole argument, and with -c they do not count as interactive.
  const asking = basename(shell).endsWith('csh')
    ? { args: ['-i'], stdin: `unset savehist\nif (-r ~/.login) source ~/.login\n${command}\nexit\n` }
    : { args: ['-l', '-i', '-c', command] };
  const target = { file: shell, env, cwd: machine.home, timeoutMs: LOGIN_LIMIT_MS };
  return runProbe(target, { ...asking, read: (stdout) => parseMarkedEnv(stdout, mark) }, (argv) =>
    machine.start(argv, target),
  );
}

export function parseEnv(entries: string[]): Env {
  return Object.fromEntries(
    entries.map((entry) => [entry.slice(0, entry.indexOf('=')), entry.slice(entry.indexOf('=') + 1)]),
  );
}

/** Reads the entries between two marks, so that whatever an rc file prints is ignored. */
export function parseMarkedEnv(output: string, mark: string): Env | undefined {
  const end = output.indexOf(`\0${mark}`);
  if (end === -1) return undefined;
  return parseEnv(output.slice(output.lastIndexOf(mark, end) + mark.length, end).split('\0'));
}

/** Folders that only the inherited PATH has were put there on purpose, and a profile may have reset them. */
export function mergeLoginEnv(inherited: Env, login: Env): Env {
  const folders = (env: Env) => (env.PATH ?? '').split(delimiter).filter(Boolean);
  const own = folders(inherited).filter((folder) => !folders(login).includes(folder));
  return { ...omitEnv(login, PROBE_ONLY), PATH: [...own, ...folders(login)].join(delimiter) };
}

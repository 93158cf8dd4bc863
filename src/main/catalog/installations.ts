import type { HarnessRegistration, Json, Probe } from '@reins/harness-sdk';
import * as z from 'zod';
import { isDisconnection, messageOf, ReinsError } from '../../shared/errors.ts';
import type { Availability } from '../../shared/model.ts';
import type { Installation } from '../../shared/remote-api.ts';
import { baseEnv } from '../environment/base-env.ts';
import { type Machine, onHost, type Program } from '../machines/machine.ts';
import type { Store } from '../store/store.ts';
import { runProbe } from '../system/run-probe.ts';
import type { Env } from '../system/session-env.ts';
import { Signal } from '../system/signal.ts';
import { Discovery } from './discovery.ts';

const PROBE_LIMIT_MS = 15_000;
/** A shell can read its own profile, so it waits only this long for Reins to have done so. */
const SHELL_WAIT_MS = 1000;

const knownVersion = z.object({ stamp: z.string(), version: z.string() });

/** How to start a harness's CLI. */
export interface Installed {
  machine: Machine;
  file: string;
  stamp: string;
  /** Null until it has been asked for, which no launch waits for. */
  version: string | null;
  args: string[];
  env: Env;
}

/** What of the roster is installed on one machine. */
export class Installations {
  readonly changed = new Signal();
  readonly #machine: Machine;
  readonly #roster: readonly HarnessRegistration[];
  readonly #store: Store;
  readonly #version: string;
  readonly #discovery: Discovery;
  readonly #availability = new Map<string, Availability>();
  readonly #preflights = new Map<string, { stamp: string; result: Promise<Json> }>();
  #looking: Promise<unknown> = Promise.resolve();
  #verifying = Promise.resolve();

  constructor(machine: Machine, roster: readonly HarnessRegistration[], store: Store, version: string) {
    this.#machine = machine;
    this.#roster = roster;
    this.#store = store;
    this.#version = version;
    this.#discovery = new Discovery(store, onHost(machine), (file, probe) => this.#probe(file, probe));
    this.#discovery.changed.on(() => this.changed.emit());
    machine.login.changed.on(() => this.#lookForAll());
    if (machine.login.state.status !== 'waiting') this.#lookForAll();
  }

  of(harness: HarnessRegistration): Installation {
    const availability = this.#availability.get(harness.id) ?? { status: 'checking' };
    return { ...this.#discovery.of(harness), availability };
  }

  /** Reads the login shell's environment again, then runs every CLI that is found. */
  async refresh(): Promise<void> {
    await this.#machine.login.refresh();
    await this.#verifyEach(true);
  }

  /** Resolves once every CLI has been looked for. */
  async looked(): Promise<void> {
    await this.#machine.login.settled();
    await this.#looking;
  }

  /** Runs the CLIs whose version is not known. Some take seconds, so it is for when someone is looking. */
  async verifyNew(): Promise<void> {
    await this.#machine.login.settled();
    await this.#verifyEach(false);
  }

  /** Asks an installed CLI for its models and roles, unless it has lately. */
  async discover(harness: HarnessRegistration, force: boolean): Promise<void> {
    const { file, stamp } = await this.locate(harness);
    await this.#discovery.update(harness, { path: file, stamp }, force);
  }

  /** Looks afresh, so that a CLI installed a moment ago launches and one just removed is named. */
  async locate(harness: HarnessRegistration): Promise<Installed> {
    const machine = this.#machine;
    const isShell = typeof harness.command !== 'string';
    const hasLoginEnv = await machine.login.settled(isShell ? SHELL_WAIT_MS : undefined);
    const program = await this.#find(harness);
    const wasMissing = this.#availability.get(harness.id)?.status === 'missing';
    if (wasMissing !== !program) this.#show(harness, this.#assess(harness, program));
    if (!program) {
      const { message, installHint } = this.#missing(harness);
      throw new ReinsError('refused', installHint ? `${message} Install it with: ${installHint}` : message);
    }
    // Terminals on macOS start login shells, and profiles there are written for that.
    const asLogin = isShell && (!hasLoginEnv || machine.platform === 'darwin');
    return {
      machine,
      file: program.path,
      stamp: program.stamp,
      version: this.#versionOf(harness, program),
      args: asLogin ? ['-l'] : [],
      env: this.#env(),
    };
  }

  /** Runs a harness's probe once for each version of its program. */
  preflight(harness: HarnessRegistration, { file, stamp }: Installed, probe: Probe<Json>): Promise<Json> {
    const cached = this.#preflights.get(harness.id);
    if (cached?.stamp === stamp) return cached.result;
    const result = this.#probe(file, probe);
    this.#preflights.set(harness.id, { stamp, result });
    result.catch(() => this.#preflights.delete(harness.id));
    return result;
  }

  #env(): Env {
    return baseEnv(this.#machine.login.env, this.#roster, this.#version, this.#machine.platform);
  }

  #probe<Result>(file: string, probe: Probe<Result>): Promise<Result> {
    const target = { file, env: this.#env(), cwd: this.#machine.home, timeoutMs: PROBE_LIMIT_MS };
    return runProbe(target, probe, (argv) => this.#machine.start(argv, target));
  }

  #command({ command }: HarnessRegistration): string {
    return typeof command === 'string' ? command : this.#machine.login.shell;
  }

  #find(harness: HarnessRegistration): Promise<Program | undefined> {
    return this.#machine.findProgram(this.#command(harness), this.#machine.login.env.PATH);
  }

  #versionKey(harness: HarnessRegistration): string {
    return `version:${harness.id}${onHost(this.#machine)}`;
  }

  #assess(harness: HarnessRegistration, program: Program | undefined): Availability {
    if (!program) return this.#missing(harness);
    return { status: 'ready', path: program.path, version: this.#versionOf(harness, program) };
  }

  #versionOf(harness: HarnessRegistration, { stamp }: Program): string | null {
    const known = knownVersion.safeParse(this.#store.preference(this.#versionKey(harness))).data;
    return known?.stamp === stamp ? known.version : null;
  }

  #missing(harness: HarnessRegistration) {
    const { state } = this.#machine.login;
    const cause = state.status === 'failed' ? ` ${state.message}` : '';
    return {
      status: 'missing' as const,
      message: `${harness.label} was not found${onHost(this.#machine)}: there is no "${this.#command(harness)}" on your PATH.${cause}`,
      installHint: harness.verification?.installHint ?? null,
    };
  }

  #lookForAll(): void {
    const isWaiting = this.#machine.login.state.status === 'waiting';
    const look = async (harness: HarnessRegistration): Promise<Availability> =>
      isWaiting && typeof harness.command === 'string'
        ? { status: 'checking' }
        : this.#assess(harness, await this.#find(harness));
    this.#looking = this.#looking
      .then(() =>
        Promise.all(
          this.#roster.map(async (harness) => this.#availability.set(harness.id, await look(harness))),
        ),
      )
      // What was known stays while the link is down, and the next connection looks again.
      .catch(() => {})
      .then(() => this.changed.emit());
  }

  #show(harness: HarnessRegistration, availability: Availability): void {
    this.#availability.set(harness.id, availability);
    this.changed.emit();
  }

  /** One at a time, so that the window and the agents keep the other cores. */
  #verifyEach(again: boolean): Promise<void> {
    this.#verifying = this.#verifying.then(async () => {
      await this.#looking;
      for (const harness of this.#roster) {
        const found = this.#availability.get(harness.id);
        if (found?.status === 'ready' && (again || found.version === null))
          await this.#verify(harness, found.path);
      }
    });
    return this.#verifying;
  }

  async #verify(harness: HarnessRegistration, path: string): Promise<void> {
    if (!harness.verification) return;
    const { args, installHint } = harness.verification;
    try {
      const read = (stdout: string) => /(\d+\.\d+[\w.+-]*?)\.?\s/.exec(stdout)?.[1];
      const version = await this.#probe(path, { args, read });
      this.#store.savePreference(this.#versionKey(harness), {
        stamp: (await this.#find(harness))?.stamp,
        version,
      });
      this.#show(harness, { status: 'ready', path, version });
    } catch (error) {
      if (isDisconnection(error)) return;
      const message = `"${[path, ...args].join(' ')}" failed${onHost(this.#machine)}: ${messageOf(error)}.`;
      this.#show(harness, { status: 'broken', message, installHint });
    }
  }
}

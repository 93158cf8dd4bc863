import { homedir } from 'node:os';
import {
  CAPABILITIES,
  capabilitiesOf,
  type HarnessRegistration,
  type Json,
  type Probe,
  type Profile,
  policiesOf,
  whyUnavailable,
} from '@reins/harness-sdk';
import * as z from 'zod';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import type { Availability, Harness } from '../../shared/model.ts';
import type { Settings } from '../../shared/settings.ts';
import { baseEnv } from '../environment/base-env.ts';
import type { LoginEnvironment } from '../environment/login-environment.ts';
import type { Store } from '../store/store.ts';
import { runProbe } from '../system/run-probe.ts';
import type { Env } from '../system/session-env.ts';
import { Signal } from '../system/signal.ts';
import { Discovery, programStamp } from './discovery.ts';
import { findCommand } from './find-command.ts';

const PROBE_LIMIT_MS = 15_000;
/** A shell can read its own profile, so it waits only this long for Reins to have done so. */
const SHELL_WAIT_MS = 1000;

const knownVersion = z.object({ stamp: z.string(), version: z.string() });

/** How to start a harness's CLI on this machine. */
export interface Installed {
  file: string;
  args: string[];
  env: Env;
}

/** The roster, and what of it is installed here. */
export class Catalog {
  readonly changed = new Signal();
  readonly roster: readonly HarnessRegistration[];
  readonly #login: LoginEnvironment;
  readonly #store: Store;
  readonly #version: string;
  readonly #discovery: Discovery;
  readonly #availability = new Map<string, Availability>();
  #verifying = Promise.resolve();
  readonly #preflights = new Map<string, { stamp: string; result: Promise<Json> }>();

  constructor(
    roster: readonly HarnessRegistration[],
    login: LoginEnvironment,
    store: Store,
    version: string,
  ) {
    this.#discovery = new Discovery(store, (file, probe) => this.#probe(file, probe));
    this.#discovery.changed.on(() => this.changed.emit());
    this.roster = roster;
    this.#login = login;
    this.#store = store;
    this.#version = version;
    login.changed.on(() => this.#lookForAll());
  }

  find(id: string): HarnessRegistration | undefined {
    return this.roster.find((harness) => harness.id === id);
  }

  profile(id: string): { harness: HarnessRegistration; profile: Profile } {
    const all = this.roster.flatMap((harness) => harness.profiles.map((profile) => ({ harness, profile })));
    const found = all.find(({ profile }) => profile.id === id);
    if (found) return found;
    const known = all.map(({ profile }) => profile.id).join(', ');
    throw new ReinsError('invalid', `There is no profile "${id}". The profiles are ${known}.`);
  }

  describe(settings: Settings): Harness[] {
    return this.roster.map((harness) => ({
      id: harness.id,
      label: harness.label,
      icon: harness.icon,
      profiles: harness.profiles,
      defaultProfile: harness.defaultProfile,
      capabilities: capabilitiesOf(harness, settings.harnesses[harness.id]?.options),
      unavailable: CAPABILITIES.flatMap((capability) => {
        const reason = whyUnavailable(harness, capability, settings.harnesses[harness.id]?.options);
        return reason === undefined ? [] : { capability, reason };
      }),
      unverified: harness.unverified === true,
      policies: policiesOf(harness).map((policy) => ({
        policy,
        grantsMore: harness.policies?.[policy]?.grantsMore ?? null,
      })),
      ...this.#discovery.of(harness),
      efforts: harness.efforts ?? [],
      options: harness.options ?? [],
      extraFlags: Object.keys(harness.extraFlags ?? {}),
      enabled: settings.harnesses[harness.id]?.enabled ?? true,
      availability: this.#availability.get(harness.id) ?? { status: 'checking' },
    }));
  }

  /** Reads the login shell's environment again, then runs every CLI that is found. */
  async refresh(): Promise<void> {
    await this.#login.refresh();
    await this.#verifyEach(true);
  }

  /** Runs the CLIs whose version is not known. Some take seconds, so it is for when someone is looking. */
  async verifyNew(): Promise<void> {
    await this.#login.settled();
    await this.#verifyEach(false);
  }

  /** Asks an installed CLI for its models and roles, unless it has lately. */
  async discover(id: string, force: boolean): Promise<void> {
    const harness = this.find(id);
    if (!harness) throw new ReinsError('not-found', `There is no harness "${id}".`);
    await this.#discovery.update(harness, (await this.locate(harness)).file, force);
  }

  /** Looks afresh, so that a CLI installed a moment ago launches and one just removed is named. */
  async locate(harness: HarnessRegistration): Promise<Installed> {
    const isShell = typeof harness.command !== 'string';
    const hasLoginEnv = await this.#login.settled(isShell ? SHELL_WAIT_MS : undefined);
    const found = this.#look(harness);
    const wasMissing = this.#availability.get(harness.id)?.status === 'missing';
    if (wasMissing !== (found.status === 'missing')) this.#show(harness, found);
    if (found.status !== 'ready') {
      const hint = found.installHint ? ` Install it with: ${found.installHint}` : '';
      throw new ReinsError('refused', found.message + hint);
    }
    // Terminals on macOS start login shells, and profiles there are written for that.
    const asLogin = isShell && (!hasLoginEnv || process.platform === 'darwin');
    return { file: found.path, args: asLogin ? ['-l'] : [], env: this.#env() };
  }

  /** Runs a harness's probe once for each version of its program. */
  preflight(harness: HarnessRegistration, file: string, probe: Probe<Json>): Promise<Json> {
    const stamp = programStamp(file);
    const cached = this.#preflights.get(harness.id);
    if (cached?.stamp === stamp) return cached.result;
    const result = this.#probe(file, probe);
    this.#preflights.set(harness.id, { stamp, result });
    result.catch(() => this.#preflights.delete(harness.id));
    return result;
  }

  #env(): Env {
    return baseEnv(this.#login.env, this.roster, this.#version);
  }

  #probe<Result>(file: string, probe: Probe<Result>): Promise<Result> {
    return runProbe({ file, env: this.#env(), cwd: homedir(), timeoutMs: PROBE_LIMIT_MS }, probe);
  }

  #look(harness: HarnessRegistration): Exclude<Availability, { status: 'checking' }> {
    const command = typeof harness.command === 'string' ? harness.command : this.#login.shell;
    const path = findCommand(command, this.#login.env.PATH);
    if (path !== undefined) {
      const known = knownVersion.safeParse(this.#store.preference(`version:${harness.id}`)).data;
      return { status: 'ready', path, version: known?.stamp === programStamp(path) ? known.version : null };
    }
    const { state } = this.#login;
    const cause = state.status === 'failed' ? ` ${state.message}` : '';
    return {
      status: 'missing',
      message: `${harness.label} was not found: there is no "${command}" on your PATH.${cause}`,
      installHint: harness.verification?.installHint ?? null,
    };
  }

  #lookForAll(): void {
    for (const harness of this.roster) {
      const needsPath = typeof harness.command === 'string' && this.#login.state.status === 'waiting';
      this.#availability.set(harness.id, needsPath ? { status: 'checking' } : this.#look(harness));
    }
    this.changed.emit();
  }

  #show(harness: HarnessRegistration, availability: Availability): void {
    this.#availability.set(harness.id, availability);
    this.changed.emit();
  }

  /** One at a time, so that the window and the agents keep the other cores. */
  #verifyEach(again: boolean): Promise<void> {
    this.#verifying = this.#verifying.then(async () => {
      for (const harness of this.roster) {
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
      this.#store.savePreference(`version:${harness.id}`, { stamp: programStamp(path), version });
      this.#show(harness, { status: 'ready', path, version });
    } catch (error) {
      const message = `"${[path, ...args].join(' ')}" failed: ${messageOf(error)}.`;
      this.#show(harness, { status: 'broken', message, installHint });
    }
  }
}

import {
  CAPABILITIES,
  capabilitiesOf,
  type HarnessRegistration,
  type Profile,
  policiesOf,
  whyUnavailable,
} from '@reins/harness-sdk';
import { ReinsError } from '../../shared/errors.ts';
import type { Harness } from '../../shared/model.ts';
import type { Settings } from '../../shared/settings.ts';
import type { Machines } from '../machines/machines.ts';
import type { Store } from '../store/store.ts';
import { Signal } from '../system/signal.ts';
import { Installations } from './installations.ts';

export type { Installed } from './installations.ts';

/** The roster, and what of it is installed where. */
export class Catalog {
  readonly changed = new Signal();
  readonly roster: readonly HarnessRegistration[];
  readonly #machines: Machines;
  readonly #store: Store;
  readonly #version: string;
  readonly #installations = new Map<string | null, Installations>();

  constructor(roster: readonly HarnessRegistration[], machines: Machines, store: Store, version: string) {
    this.roster = roster;
    this.#machines = machines;
    this.#store = store;
    this.#version = version;
    this.on(null);
  }

  on(host: string | null): Installations {
    const known = this.#installations.get(host);
    if (known) return known;
    const installations = new Installations(
      this.#machines.get(host),
      this.roster,
      this.#store,
      this.#version,
    );
    installations.changed.on(() => this.changed.emit());
    this.#installations.set(host, installations);
    return installations;
  }

  get(id: string): HarnessRegistration {
    const harness = this.find(id);
    if (harness) return harness;
    const known = this.roster.map((each) => each.id).join(', ');
    throw new ReinsError('invalid', `There is no harness "${id}". The ids are ${known}.`);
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

  /** With what is installed on this machine. */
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
      ...this.on(null).of(harness),
      efforts: harness.efforts ?? [],
      options: harness.options ?? [],
      extraFlags: Object.keys(harness.extraFlags ?? {}),
      enabled: settings.harnesses[harness.id]?.enabled ?? true,
    }));
  }
}

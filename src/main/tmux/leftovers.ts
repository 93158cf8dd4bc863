import { setTimeout as sleep } from 'node:timers/promises';
import { isDisconnection } from '../../shared/errors.ts';
import { runScript } from '../machines/machine.ts';
import type { Machines } from '../machines/machines.ts';
import type { RemoteLaunch } from '../store/records.ts';
import type { Store } from '../store/store.ts';
import type { Log } from '../system/log.ts';
import { endProcesses } from '../system/process-tree.ts';
import { Turns } from '../system/turns.ts';
import { remoteProcesses } from './remote-processes.ts';
import { RELEASE } from './scripts.ts';

const KEY = 'leftovers';
/** Only a host that never comes back collects this many. The oldest are forgotten. */
const MAX_LEFTOVERS = 2000;
const LAST_CLEARING_MS = 10_000;

interface Leftover {
  remote: RemoteLaunch;
  /** Set if the processes with this entry in their environment are to be ended first. */
  marker?: string;
}

/** The windows, files and processes that hosts have yet to be rid of. They are remembered until that is done. */
export class Leftovers {
  readonly #store: Store;
  readonly #machines: Machines;
  readonly #log: Log;
  readonly #turns = new Turns();

  constructor(store: Store, machines: Machines, log: Log) {
    this.#store = store;
    this.#machines = machines;
    this.#log = log;
  }

  add(leftover: Leftover): void {
    this.#store.savePreference(KEY, [...this.#all(), leftover].slice(-MAX_LEFTOVERS), true);
    this.clearSoon(leftover.remote.host);
  }

  clearSoon(host: string): void {
    this.clear(host).catch(() => {});
  }

  /** It rejects only if the host is out of reach. */
  clear(host: string): Promise<void> {
    return this.#turns.take(host, () => this.#clear(host));
  }

  /** For a last goodbye. A host that is slow or out of reach keeps its leftovers until the next connection. */
  async clearAll(): Promise<void> {
    const hosts = new Set(this.#all().map(({ remote }) => remote.host));
    const clearing = Promise.allSettled(hosts.values().map((host) => this.clear(host)));
    await Promise.race([clearing, sleep(LAST_CLEARING_MS, undefined, { ref: false })]);
  }

  #all(): Leftover[] {
    return (this.#store.preference(KEY) ?? []) as Leftover[];
  }

  async #clear(host: string): Promise<void> {
    const machine = this.#machines.get(host);
    for (const { remote, marker } of this.#all().filter((leftover) => leftover.remote.host === host)) {
      try {
        if (marker) await endProcesses({ marker, spared: [] }, remoteProcesses(machine, remote));
        await runScript(machine, RELEASE, [remote.folder]);
      } catch (error) {
        if (isDisconnection(error)) throw error;
        this.#log(`Clearing ${remote.folder} on ${host}`, error);
      }
      const isDone = (other: Leftover) => other.remote.folder === remote.folder && other.marker === marker;
      this.#store.savePreference(
        KEY,
        this.#all().filter((other) => !isDone(other)),
        true,
      );
    }
  }
}

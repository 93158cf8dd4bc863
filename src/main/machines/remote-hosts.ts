import { isDisconnection, messageOf } from '../../shared/errors.ts';
import type { REMOTE_API, RemoteHost } from '../../shared/remote-api.ts';
import type { Handlers } from '../api/connection.ts';
import type { Catalog } from '../catalog/catalog.ts';
import { configuredHosts } from '../ssh/config.ts';
import { Signal } from '../system/signal.ts';
import type { Machines } from './machines.ts';
import type { RemoteMachine } from './remote-machine.ts';
import { requireTmux } from './tmux-version.ts';

/** Hosts as the user sees them. */
export class RemoteHosts {
  readonly changed = new Signal();
  readonly #machines: Machines;
  readonly #catalog: Catalog;
  readonly #problems = new Map<string, string | null>();

  readonly handlers: Pick<Handlers, keyof typeof REMOTE_API> = {
    'hosts.suggest': () => configuredHosts(this.#machines.local.home),
    'hosts.connect': async ({ host }) => {
      const machine = this.#machines.remote(host);
      const wasUp = machine.link.isUp;
      await this.#machines.reach(host);
      if (wasUp) await machine.login.refresh();
      await this.#check(machine);
      await this.#catalog.on(host).looked();
    },
    'hosts.answer': ({ host, question, answer }) => this.#machines.remote(host).link.answer(question, answer),
  };

  constructor(machines: Machines, catalog: Catalog) {
    this.#machines = machines;
    this.#catalog = catalog;
    machines.changed.on((machine) => {
      this.changed.emit();
      if (machine.link.isUp) void this.#check(machine);
    });
  }

  all(): RemoteHost[] {
    return this.#machines.remotes().map(({ host, link }) => ({
      name: host,
      ...link.state,
      problem: this.#problems.get(host) ?? null,
      installations: Object.fromEntries(
        this.#catalog.roster.map((harness) => [harness.id, this.#catalog.on(host).of(harness)]),
      ),
    }));
  }

  async #check(machine: RemoteMachine): Promise<void> {
    try {
      await machine.ready();
      await requireTmux(machine);
      this.#problems.set(machine.host, null);
    } catch (error) {
      if (!isDisconnection(error)) this.#problems.set(machine.host, messageOf(error));
    }
    this.changed.emit();
  }
}

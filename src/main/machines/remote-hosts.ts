import { isDisconnection, messageOf } from '../../shared/errors.ts';
import type { REMOTE_API, RemoteHost } from '../../shared/remote-api.ts';
import type { CallContext, Handlers } from '../api/connection.ts';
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
  /** Each with whether it can answer. */
  readonly #listeners = new Map<CallContext, boolean>();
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
    'hosts.disconnect': ({ host }) => this.#machines.remote(host).link.close(true),
    'hosts.watchQuestions': ({ canAnswer }, context) => {
      if (!this.#listeners.has(context))
        context.closed.addEventListener('abort', () => this.#listeners.delete(context));
      this.#listeners.set(context, canAnswer);
      for (const machine of this.#machines.remotes())
        if (machine.link.state.question) this.#tell(context, machine);
    },
    'hosts.answer': ({ host, question, answer }) => this.#machines.remote(host).link.answer(question, answer),
  };

  constructor(machines: Machines, catalog: Catalog) {
    this.#machines = machines;
    this.#catalog = catalog;
    machines.changed.on((machine) => {
      this.changed.emit();
      for (const listener of this.#listeners.keys()) this.#tell(listener, machine);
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

  #tell(listener: CallContext, { host, link }: RemoteMachine): void {
    const hasAudience = this.#listeners.values().some(Boolean);
    listener.emit('loginQuestion', { host, question: link.state.question, hasAudience });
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

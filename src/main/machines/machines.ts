import { hostNameProblem } from '../../shared/address.ts';
import { ReinsError } from '../../shared/errors.ts';
import { Link } from '../ssh/link.ts';
import { IS_WINDOWS } from '../system/platform.ts';
import { Signal } from '../system/signal.ts';
import type { Machine } from './machine.ts';
import { RemoteMachine } from './remote-machine.ts';

const MAX_HOSTS = 500;

/** This machine, and every host that has been named since the start. */
export class Machines {
  /** A link went up or down, or has a question. */
  readonly changed = new Signal<RemoteMachine>();
  readonly local: Machine;
  readonly #sockets: string;
  readonly #remotes = new Map<string, RemoteMachine>();

  constructor(local: Machine, sockets: string) {
    this.local = local;
    this.#sockets = sockets;
  }

  /** For work in the background, which must not start a login. */
  get(host: string | null): Machine {
    return host === null ? this.local : this.remote(host);
  }

  /** For something that the user asked for: it logs in if need be, and may ask questions. */
  async reach(host: string | null): Promise<Machine> {
    if (host === null) return this.local;
    const machine = this.remote(host);
    await machine.link.connect();
    await machine.ready();
    return machine;
  }

  remote(host: string): RemoteMachine {
    const known = this.#remotes.get(host);
    if (known) return known;
    if (IS_WINDOWS)
      throw new ReinsError(
        'refused',
        "Remote projects need a shared connection, which Windows's ssh cannot make.",
      );
    const problem = hostNameProblem(host);
    if (problem) throw new ReinsError('invalid', problem);
    if (this.#remotes.size >= MAX_HOSTS)
      throw new ReinsError('refused', `${MAX_HOSTS} hosts have been named since Reins started. Restart it.`);
    const machine = new RemoteMachine(new Link(host, this.#sockets, this.local));
    this.#remotes.set(host, machine);
    machine.link.changed.on(() => this.changed.emit(machine));
    // A channel's `ssh` is found on the login shell's PATH.
    void this.local.login.settled().then(() => machine.link.adopt());
    return machine;
  }

  remotes(): RemoteMachine[] {
    return [...this.#remotes.values()];
  }

  /** Connections stay for the next start of the app, unless `hangUp` is set. */
  async close(hangUp: boolean): Promise<void> {
    await Promise.all(this.remotes().map(({ link }) => link.close(hangUp)));
  }
}

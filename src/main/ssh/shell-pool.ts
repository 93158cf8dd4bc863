import { ReinsError } from '../../shared/errors.ts';
import type { Channel } from '../system/ssh-channel.ts';

/** sshd allows ten sessions on a connection. Streams take three more, which leaves four for keepers. */
const MAX_SHELLS = 3;
const MAX_WAITING = 1000;

/** Warm shells on a host. A new channel pays for the login shell's rc files, so they are kept and reused. */
export class ShellPool {
  readonly #open: () => Promise<Channel>;
  readonly #shells = new Set<Channel>();
  readonly #idle = new Set<Channel>();
  readonly #waiting: PromiseWithResolvers<Channel>[] = [];
  #opening = false;
  /** Lowered when the server refuses a channel. */
  #limit = MAX_SHELLS;

  constructor(open: () => Promise<Channel>) {
    this.#open = open;
  }

  /** Gives whichever shell is free first. Hand it to `release` or `discard` afterwards. */
  take(): Promise<Channel> {
    if (this.#waiting.length >= MAX_WAITING)
      throw new ReinsError('refused', `${MAX_WAITING} commands are waiting for the host already.`);
    const turn = Promise.withResolvers<Channel>();
    this.#waiting.push(turn);
    this.#serve();
    return turn.promise;
  }

  release(shell: Channel): void {
    if (this.#shells.has(shell)) this.#idle.add(shell);
    this.#serve();
  }

  discard(shell: Channel): void {
    this.#idle.delete(shell);
    this.#shells.delete(shell);
    shell.kill();
    this.#serve();
  }

  /** For when the connection has gone. */
  reset(): void {
    const shells = [...this.#shells];
    this.#idle.clear();
    this.#limit = MAX_SHELLS;
    for (const shell of shells) this.discard(shell);
  }

  #serve(): void {
    for (const shell of this.#idle) {
      const turn = this.#waiting.shift();
      if (!turn) return;
      this.#idle.delete(shell);
      turn.resolve(shell);
    }
    if (this.#waiting.length > 0 && !this.#opening && this.#shells.size < this.#limit) void this.#grow();
  }

  async #grow(): Promise<void> {
    this.#opening = true;
    try {
      const shell = await this.#open();
      this.#shells.add(shell);
      this.#idle.add(shell);
      shell.stdout.resume().on('end', () => this.discard(shell));
    } catch (error) {
      if (this.#shells.size > 0) this.#limit = this.#shells.size;
      else for (const turn of this.#waiting.splice(0)) turn.reject(error);
    }
    this.#opening = false;
    this.#serve();
  }
}

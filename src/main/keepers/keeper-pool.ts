import { hash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { ReinsError } from '../../shared/errors.ts';
import type { RpcClient } from '../../shared/rpc.ts';
import { PALETTES } from '../../shared/terminal/palettes.ts';
import type { Palette } from '../../shared/terminal/stream.ts';
import type { KeeperEvents, KeeperMethods, TerminalInfo } from '../keeper/protocol.ts';
import type { Store } from '../store/store.ts';
import type { Log } from '../system/log.ts';
import { connectRpc } from '../system/rpc-socket.ts';
import { Signal } from '../system/signal.ts';
import { spawnUntilReady } from '../system/spawn-ready.ts';
import { newId } from '../system/tokens.ts';

const SOCKET_NAME = /^(k\w+)\.sock$/;
const SCHEME_KEY = 'scheme';
const RETIRE_LIMIT_MS = 5000;

export type KeeperRpc = RpcClient<KeeperMethods, KeeperEvents>;

export interface Keeper {
  name: string;
  rpc: KeeperRpc;
  socket: Socket;
  pid: number;
  generation: string;
  callbackUrl: string;
}

/** The keepers of a data folder: the one of this release, and older ones that are draining. */
export class KeeperPool {
  /** Before the keeper's first event. */
  readonly connected = new Signal<KeeperRpc>();
  readonly joined = new Signal<{ keeper: Keeper; terminals: TerminalInfo[] }>();
  /** Nothing listens on that keeper's socket any more. One that is only slow to answer is never lost. */
  readonly lost = new Signal<string>();
  readonly #keepers = new Map<string, Keeper>();
  readonly #sockets = new Set<Socket>();
  readonly #folder: string;
  readonly #script: string;
  readonly #generation: string;
  readonly #log: Log;
  readonly #store: Store;
  #starting: Promise<Keeper> | undefined;
  #closed = false;

  /** `version` is the release's, which may bring another runtime for the same script. */
  constructor(socketFolder: string, script: string, version: string, store: Store, log: Log) {
    this.#store = store;
    this.#folder = socketFolder;
    this.#script = script;
    this.#generation = `${version} ${hash('sha1', readFileSync(script))}`;
    this.#log = log;
  }

  pids(): number[] {
    return [...this.#keepers.values()].map(({ pid }) => pid);
  }

  /** Each keeper that has a socket or is `expected` ends up either joined or lost. */
  async reconnect(expected: readonly string[]): Promise<void> {
    const found = readdirSync(this.#folder).flatMap((file) => SOCKET_NAME.exec(file)?.[1] ?? []);
    await Promise.all([...new Set([...found, ...expected])].map((name) => this.#rejoin(name)));
  }

  /** The keeper for new sessions, started if need be. */
  async current(): Promise<Keeper> {
    const running = [...this.#keepers.values()].find(({ generation }) => generation === this.#generation);
    if (running) return running;
    this.#starting ??= this.#start().finally(() => {
      this.#starting = undefined;
    });
    return this.#starting;
  }

  get palette(): Palette {
    return this.#store.preference(SCHEME_KEY) === 'light' ? PALETTES.light : PALETTES.dark;
  }

  /** It is remembered, so that a restart of the host does not look like a change of theme to programs. */
  setScheme(scheme: Palette['scheme']): void {
    this.#store.savePreference(SCHEME_KEY, scheme);
    for (const { rpc } of this.#keepers.values()) rpc.notify('palette', PALETTES[scheme]);
  }

  /** With `retire`, waits for the keepers to exit, which they do once they are empty. */
  async close(retire: boolean): Promise<void> {
    this.#closed = true;
    if (retire) {
      const signal = AbortSignal.timeout(RETIRE_LIMIT_MS);
      const keepers = [...this.#keepers.values()];
      for (const { rpc } of keepers) rpc.notify('retire', null);
      await Promise.allSettled(keepers.map(({ socket }) => once(socket, 'close', { signal })));
    }
    for (const socket of this.#sockets) socket.destroy();
  }

  #socketPath(name: string): string {
    return join(this.#folder, `${name}.sock`);
  }

  async #start(): Promise<Keeper> {
    const name = `k${newId()}`;
    const args = [this.#script, this.#socketPath(name), this.#generation];
    // Each terminal brings its own environment, so the keeper holds none of the user's secrets.
    const env = {
      ELECTRON_RUN_AS_NODE: '1',
      HOME: process.env.HOME ?? '/',
      // Left to itself, glibc raises this threshold and then never returns freed scrollback to the system.
      MALLOC_MMAP_THRESHOLD_: '131072',
    };
    await spawnUntilReady('The keeper', process.execPath, args, env);
    const keeper = await this.#join(name);
    if (!keeper) throw new ReinsError('refused', 'The keeper ended as soon as it had started.');
    return keeper;
  }

  async #rejoin(name: string): Promise<void> {
    await this.#join(name).catch((error) => this.#log(`Joining keeper ${name}`, error));
  }

  async #join(name: string): Promise<Keeper | undefined> {
    const connection = await connectRpc<KeeperMethods, KeeperEvents>(this.#socketPath(name), 'the keeper');
    if (this.#closed) {
      connection?.socket.destroy();
      return undefined;
    }
    if (!connection) {
      rmSync(this.#socketPath(name), { force: true });
      this.lost.emit(name);
      return undefined;
    }
    const { rpc, socket } = connection;
    this.#sockets.add(socket);
    socket.on('close', () => {
      this.#sockets.delete(socket);
      this.#keepers.delete(name);
      if (!this.#closed) void this.#rejoin(name);
    });
    rpc.on('fault', (text) => this.#log(`Keeper ${name}`, text));
    this.connected.emit(rpc);

    const { terminals, ...identity } = await rpc.call('hello', { palette: this.palette });
    const keeper = { name, rpc, socket, ...identity };
    this.#keepers.set(name, keeper);
    if (keeper.generation !== this.#generation) rpc.notify('retire', null);
    this.joined.emit({ keeper, terminals });
    return keeper;
  }
}

import { existsSync, type FSWatcher, lstatSync, readdirSync, readFileSync, rmSync, watch } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { isJsonObject } from '@reins/harness-sdk';
import { MAX_EVENT_BYTES } from '../keeper/protocol.ts';
import type { HookEvent } from '../status/observer.ts';
import type { Log } from '../system/log.ts';
import { matchesToken } from '../system/tokens.ts';
import { waiterOf } from './forwarder.ts';

/** The hook events of one launch. They wait on disk, through any crash, until main has committed them. */
export class Journal {
  readonly #spool: string;
  readonly #tokenHash: string;
  readonly #log: Log;
  #watcher: FSWatcher | undefined;

  constructor(spool: string, tokenHash: string, log: Log) {
    this.#spool = spool;
    this.#tokenHash = tokenHash;
    this.#log = log;
  }

  watch(onEvents: () => void): void {
    try {
      this.#watcher ??= watch(this.#spool, onEvents).on('error', (error) =>
        this.#log('Watching hooks', error),
      );
    } catch (error) {
      // Events are still read whenever the terminal changes.
      this.#log('Watching hooks', error);
    }
  }

  hasEvents(): boolean {
    return this.#names().length > 0;
  }

  /** Hands over the waiting events, oldest first. They are deleted only if `commit` returns true. */
  drain(commit: (events: HookEvent[]) => boolean): void {
    const files = this.#names()
      .map((name) => join(this.#spool, name))
      .map((path) => ({ path, stat: lstatSync(path) }))
      .sort(
        (a, b) => a.stat.mtimeMs - b.stat.mtimeMs || a.path.localeCompare(b.path, 'en', { numeric: true }),
      );
    const events = files.flatMap(({ path, stat }): HookEvent | [] => {
      const known = { at: stat.mtimeMs, waiter: waiterOf(basename(path)) };
      try {
        if (!stat.isFile()) throw new Error('It is not a plain file.');
        if (stat.size > MAX_EVENT_BYTES) throw new Error(`It is larger than ${MAX_EVENT_BYTES} bytes.`);
        return { ...known, event: extname(path).slice(1), payload: this.#read(path) };
      } catch (error) {
        this.#log(`Refused the hook event ${path}`, error);
        // Its hook must still be let go.
        return known.waiter ? { ...known, event: '', payload: {} } : [];
      }
    });
    if (commit(events)) for (const { path } of files) rmSync(path, { force: true, recursive: true });
  }

  close(): void {
    this.#watcher?.close();
  }

  #names(): string[] {
    return existsSync(this.#spool) ? readdirSync(this.#spool) : [];
  }

  #read(path: string): HookEvent['payload'] {
    const text = readFileSync(path, 'utf8');
    const tokenEnd = text.indexOf('\n');
    if (!matchesToken(text.slice(0, tokenEnd), this.#tokenHash)) throw new Error('Its token is wrong.');
    const payload: unknown = JSON.parse(text.slice(tokenEnd + 1));
    if (!isJsonObject(payload)) throw new Error('It is not a JSON object.');
    return payload;
  }
}

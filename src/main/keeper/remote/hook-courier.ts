import { readdirSync, renameSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_EVENT_BYTES } from '../protocol.ts';
import type { SideShell } from './side-shell.ts';

const BATCH = 16;
/** While main is away and this many wait for it here, the rest wait on the host, which has its own bound. */
const MAX_WAITING = 1000;
const EVENT_NAME = /^\w[\w.]{0,100}$/;
/** Keeps the order of events that are fetched together. */
const STEP_MS = 0.005;

/** Moves a launch's hook events from the host's spool into the one here, where main reads them like any others. */
export class HookCourier {
  readonly #script: string;
  readonly #spool: string;
  /** Events that are here already, and may still be on the host. */
  #delivered: string[] = [];
  #lastAt = 0;

  constructor(script: string, spool: string) {
    this.#script = script;
    this.#spool = spool;
  }

  /**
   * Returns the program's exit code, if it had ended before these events were fetched. They are dated `at`, by
   * this machine's clock, because the host's may be anything.
   */
  async collect(shell: SideShell, at: number): Promise<number | undefined> {
    for (let hasEnded = false; ;) {
      const room = hasEnded || readdirSync(this.#spool).length < MAX_WAITING ? BATCH : 0;
      this.#forget(shell);
      const [exit, ...parts] = await shell.ask(this.#script, 'collect', room, MAX_EVENT_BYTES + 1);
      const code = /^\d+\n$/.test(`${exit}`) ? Number(`${exit}`) : undefined;
      let count = 0;
      for (let index = 0; index < parts.length; index += 2) {
        const name = `${parts[index]}`;
        if (!EVENT_NAME.test(name)) continue;
        this.#deliver(name, parts[index + 1] ?? '', at);
        count++;
      }
      hasEnded = code !== undefined;
      if (count === BATCH || (hasEnded && room === 0)) continue;
      this.#forget(shell);
      return code;
    }
  }

  #deliver(name: string, content: Buffer | string, at: number): void {
    const draft = join(this.#spool, '../incoming');
    this.#lastAt = Math.max(at, this.#lastAt + STEP_MS);
    writeFileSync(draft, content, { mode: 0o600 });
    utimesSync(draft, this.#lastAt / 1000, this.#lastAt / 1000);
    renameSync(draft, join(this.#spool, name));
    this.#delivered.push(name);
  }

  #forget(shell: SideShell): void {
    const names = this.#delivered.splice(0);
    // The next connection deletes them before it looks.
    if (names.length > 0)
      shell.ask(this.#script, 'forget', ...names).catch(() => this.#delivered.push(...names));
  }
}

import { open, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { logFault } from './log.ts';
import { EXIT_FILE, SAVED_TERMINAL_FILE, type TerminalExit } from './protocol.ts';
import type { Packed } from './scrollback.ts';

/** How much of the last output a killed keeper or a power cut can lose. */
const SAVE_DELAY_MS = 700;

/** A failure, such as a full disk, leaves the old file and is only logged. */
async function replaceFile(path: string, content: Buffer | string): Promise<void> {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    const file = await open(draft, 'w', 0o600);
    try {
      await file.writeFile(content);
      await file.datasync();
    } finally {
      await file.close();
    }
    await rename(draft, path);
  } catch (error) {
    logFault(error);
    await rm(draft, { force: true }).catch(logFault);
  }
}

/** Keeps one terminal's files on disk, with one write at a time. */
export class Saver {
  readonly #folder: string;
  readonly #pack: () => Packed;
  #timer: NodeJS.Timeout | undefined;
  #writing: Promise<void> | undefined;
  #stale = false;
  #finished = false;

  constructor(folder: string, pack: () => Packed) {
    this.#folder = folder;
    this.#pack = pack;
  }

  changed(): void {
    this.#stale = true;
    if (this.#timer || this.#writing || this.#finished) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#writing = this.#save()
        .catch(logFault)
        .then(() => {
          this.#writing = undefined;
          if (this.#stale) this.changed();
        });
    }, SAVE_DELAY_MS);
  }

  /** The last write. Without `exit`, the keeper is ending before the program. */
  async finish(pack: () => Buffer, exit?: TerminalExit): Promise<void> {
    this.#finished = true;
    clearTimeout(this.#timer);
    const save = async () => replaceFile(join(this.#folder, SAVED_TERMINAL_FILE), pack());
    this.#writing = Promise.resolve(this.#writing).then(save).catch(logFault);
    await this.#writing;
    if (exit) await replaceFile(join(this.#folder, EXIT_FILE), JSON.stringify(exit));
  }

  async #save(): Promise<void> {
    this.#stale = false;
    const { bytes, complete } = this.#pack();
    this.#stale ||= !complete;
    await replaceFile(join(this.#folder, SAVED_TERMINAL_FILE), bytes);
  }
}

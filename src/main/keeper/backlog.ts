import { Framer } from './framer.ts';

/** About a millisecond of parsing. */
const SLICE_LENGTH = 8 * 1024;
/** The program is paused above this. It is also what an interrupt has to wait behind. */
const MAX_BACKLOG_LENGTH = 64 * 1024;

/** Output that has been read and not yet parsed, in frames that end between escape sequences. */
export class Backlog {
  readonly #framer = new Framer();
  readonly #frames: string[] = [];
  #length = 0;

  get length(): number {
    return this.#length;
  }

  get isFull(): boolean {
    return this.#length > MAX_BACKLOG_LENGTH;
  }

  push(chunk: string): void {
    const frame = this.#framer.push(chunk);
    if (frame) this.#frames.push(frame);
    this.#length += frame.length;
  }

  takeSlice(): string {
    let slice = '';
    while (slice.length < SLICE_LENGTH && this.#frames.length > 0) slice += this.#frames.shift();
    this.#length -= slice.length;
    return slice;
  }
}

import { Framer } from './framer.ts';

/** Under a millisecond of parsing, unless the lines are very short. */
const SLICE_LENGTH = 4000;
/** The program is paused above this. It is also what an interrupt has to wait behind. */
const MAX_BACKLOG_LENGTH = 64 * 1024;
/** Room for a whole scrollback of long, coloured lines. */
const MAX_GATHERED_LENGTH = 4 * 1024 * 1024;
const MAX_CARRIED_STYLES = 256;

/** Anything but text, tabs, line ends, styles and erasing to the end of the line. */
const NOT_PLAIN = /[\0-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f\x7f-\x9f]|\x1b(?!\[[\d;:]*m|\[K)/;
const STYLE = /\x1b\[[\d;:]*m/g;
const STYLE_RESET = '\x1b[0m';

interface Frame {
  text: string;
  /** Counted only while gathering. */
  lines: number;
}

function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
    if (text.charCodeAt(at - 1) === 0x0d) count++;
  }
  return count;
}

/**
 * Output that has been read and not yet parsed, in frames that end between escape sequences.
 *
 * In a flood it can gather plain lines instead of handing them out. A line with a whole scrollback of others
 * after it would leave no trace but its styles, so it is dropped unparsed and the result is the same.
 */
export class Backlog {
  readonly #framer = new Framer();
  readonly #frames: Frame[] = [];
  /** The styles of dropped lines. Each is an assignment, so only its last use matters. */
  readonly #styles = new Set<string>();
  #length = 0;
  #replacesAll = false;
  #gathered: { lines: number; keep: number } | undefined;

  get length(): number {
    return this.#length;
  }

  get isFull(): boolean {
    return this.#length > MAX_BACKLOG_LENGTH;
  }

  /** Whether the waiting frames will replace all that the terminal holds. */
  get replacesAll(): boolean {
    return this.#replacesAll;
  }

  get isGathering(): boolean {
    return this.#gathered !== undefined;
  }

  push(chunk: string): void {
    const frame = { text: this.#framer.push(chunk), lines: 0 };
    if (!frame.text) return;
    this.#frames.push(frame);
    this.#length += frame.text.length;
    this.#gather(frame);
  }

  /** Call it while empty. `keep` plain lines must be enough to push everything else out of the terminal. */
  startGathering(keep: number): void {
    this.#gathered = { lines: 0, keep };
  }

  stopGathering(): void {
    this.#gathered = undefined;
  }

  takeSlice(): string {
    this.stopGathering();
    const styles = [...this.#styles].join('');
    this.#styles.clear();
    let slice = '';
    while (slice.length < SLICE_LENGTH && this.#frames.length > 0) slice += this.#frames.shift()?.text;
    this.#length -= slice.length;
    this.#replacesAll &&= this.#length > 0;
    return styles + slice;
  }

  #gather(frame: Frame): void {
    const gathered = this.#gathered;
    if (!gathered) return;
    if (
      NOT_PLAIN.test(frame.text) ||
      this.#length > MAX_GATHERED_LENGTH ||
      this.#styles.size > MAX_CARRIED_STYLES
    ) {
      this.#gathered = undefined;
      return;
    }
    frame.lines = countLines(frame.text);
    gathered.lines += frame.lines;
    for (
      let first = this.#frames[0];
      first && gathered.lines - first.lines >= gathered.keep;
      first = this.#frames[0]
    ) {
      this.#frames.shift();
      this.#replacesAll = true;
      this.#length -= first.text.length;
      gathered.lines -= first.lines;
      this.#carryStyles(first.text);
    }
  }

  #carryStyles(text: string): void {
    if (!text.includes('\x1b')) return;
    const reset = text.lastIndexOf(STYLE_RESET);
    if (reset >= 0) this.#styles.clear();
    for (const style of text.slice(Math.max(reset, 0)).match(STYLE) ?? []) {
      this.#styles.delete(style);
      this.#styles.add(style);
    }
  }
}

import { historyIdentity } from '../../shared/terminal/amend-xterm.ts';
import { historyLength, parse, type Xterm } from '../../shared/terminal/internals.ts';
import { SCROLLBACK_ROWS } from '../../shared/terminal/options.ts';
import { dropHistory } from '../../shared/terminal/row-memory.ts';
import { drawHistory, drawScreen, restoreSnapshot } from '../../shared/terminal/snapshot.ts';
import { BLOCK_ROWS, type Block, pack, packableRows, readBlocks, takeBlock } from './blocks.ts';
import type { PlainLines } from './plain-lines.ts';
import { createHeadless, historyText } from './screen.ts';

/** A smaller block would cost more than its rows. */
const MIN_BLOCK_ROWS = 32;
/** About a millisecond of parsing at worst, and too little to overflow a scrollback. */
const PARSE_STEP_LENGTH = 2048;

/** Lines that scrolled by without being parsed. They will give at least `rows` rows. */
interface Skipped {
  rows: number;
  work: Generator<void, Block[]>;
}

export interface Packed {
  bytes: Buffer;
  /** False if old scrollback was left out because it is not in blocks yet. */
  complete: boolean;
}

const isBlock = (part: Block | Skipped) => 'drawn' in part;

/** Prints the lines on a copy of the screen that they were sent to, in short steps, and packs what scrolls off. */
function* replay(screen: string, { cols, rows }: Xterm, lines: PlainLines): Generator<void, Block[]> {
  const terminal = createHeadless({ cols, rows });
  restoreSnapshot(terminal, { cols, rows }, screen);
  // Dropped lines would have pushed these rows out.
  let stale = lines.isCut ? historyLength(terminal) + rows : 0;
  const blocks: Block[] = [];
  const text = lines.text();
  for (let at = 0; at < text.length; at += PARSE_STEP_LENGTH) {
    yield parse(terminal, text.slice(at, at + PARSE_STEP_LENGTH));
    stale -= dropHistory(terminal, stale);
    while (packableRows(terminal) >= BLOCK_ROWS) yield void blocks.push(takeBlock(terminal));
  }
  if (packableRows(terminal) > 0) blocks.push(takeBlock(terminal));
  terminal.dispose();
  return blocks;
}

/**
 * All that has scrolled off a terminal's screen. The terminal itself holds only the newest rows, at twelve bytes
 * a cell, and the older ones are compressed here. At least `SCROLLBACK_ROWS` are kept.
 */
export class Scrollback {
  readonly #terminal: Xterm;
  #kept: (Block | Skipped)[] = [];
  #identity: object;

  constructor(terminal: Xterm) {
    this.#terminal = terminal;
    this.#identity = historyIdentity(terminal);
  }

  /** Whether any of it is held outside the terminal. */
  get isSplit(): boolean {
    return this.#parts().length > 0;
  }

  /** Whether it can be read without much work. */
  get isTidy(): boolean {
    return this.#parts().every(isBlock) && packableRows(this.#terminal) <= BLOCK_ROWS;
  }

  /** Has the effect of parsing the lines, but parses only the last screenful now. */
  skip(lines: PlainLines): void {
    const terminal = this.#terminal;
    const parts = this.#parts();
    if (lines.isCut) dropHistory(terminal, packableRows(terminal));
    while (packableRows(terminal) > 0) parts.push(takeBlock(terminal));
    const screen = drawHistory(terminal, 0, historyLength(terminal)) + drawScreen(terminal);
    parts.push({ rows: lines.rows - screenfulRows(terminal), work: replay(screen, terminal, lines) });
    parse(terminal, lines.text(screenfulRows(terminal)));
    dropHistory(terminal, packableRows(terminal));
  }

  /** Does a short piece of the work of putting rows into blocks, and returns whether there was any. */
  tidy(): boolean {
    if (packableRows(this.#terminal) < MIN_BLOCK_ROWS) return this.#replayStep();
    this.#parts().push(takeBlock(this.#terminal));
    return true;
  }

  /** The start of a snapshot, which `drawScreen` completes. */
  drawn(): string {
    return (
      readBlocks(this.#blocks(), 'drawn') + drawHistory(this.#terminal, 0, historyLength(this.#terminal))
    );
  }

  text(): string {
    return readBlocks(this.#blocks(), 'text') + historyText(this.#terminal, 0, historyLength(this.#terminal));
  }

  /** Without `whole`, it takes only the newest rows that need little work. */
  pack(screen: string, whole: boolean): Packed {
    const terminal = this.#terminal;
    const from = whole ? 0 : Math.max(0, packableRows(terminal) - BLOCK_ROWS);
    const parts = whole ? this.#blocks() : this.#parts();
    const ready = from > 0 ? [] : parts.slice(parts.findLastIndex((part) => !isBlock(part)) + 1);
    return {
      bytes: pack(ready.filter(isBlock), terminal, from, screen),
      complete: from === 0 && ready.length === parts.length,
    };
  }

  #blocks(): Block[] {
    while (this.#replayStep());
    return this.#parts().filter(isBlock);
  }

  /** The newest first, since its rows may turn out to replace the older ones. */
  #replayStep(): boolean {
    const parts = this.#parts();
    const index = parts.findLastIndex((part) => !isBlock(part));
    const part = parts[index];
    if (!part || isBlock(part)) return false;
    const step = part.work.next();
    if (step.done) parts.splice(index, 1, ...step.value);
    return true;
  }

  /** Oldest first, without what the program has erased or pushed out since the last look. */
  #parts(): (Block | Skipped)[] {
    const identity = historyIdentity(this.#terminal);
    if (identity !== this.#identity) this.#kept = [];
    this.#identity = identity;
    let rows = historyLength(this.#terminal);
    let first = this.#kept.length;
    while (first > 0 && rows < SCROLLBACK_ROWS) rows += this.#kept[--first]?.rows ?? 0;
    this.#kept.splice(0, first);
    return this.#kept;
  }
}

/** Lines of this many rows replace the screen and the row above it, wherever the cursor was. */
export function screenfulRows({ rows }: Xterm): number {
  return 2 * rows + 1;
}

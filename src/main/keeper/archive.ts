import { setImmediate as nextTurn } from 'node:timers/promises';
import { gunzipSync, gzipSync } from 'node:zlib';
import {
  historyIdentity,
  historyLength,
  onHistoryTrimmed,
  type Xterm,
} from '../../shared/terminal/internals.ts';
import { drawHistory } from '../../shared/terminal/snapshot.ts';
import type { SavedTerminal } from './protocol.ts';
import { historyText, screenText, textBelowHistory } from './screen.ts';

/** Packing one block takes about a millisecond, which is as long as an echo may have to wait. */
const BLOCK_ROWS = 256;
/** Enough for the oldest and newest blocks, which change with every scrolled row, and one more. */
const MAX_BLOCKS_AT_ONCE = 3;

/** Row numbers count from the first row ever, so they stay the same while old rows are dropped. */
interface Range {
  from: number;
  to: number;
}

interface Block {
  drawn: Buffer;
  text: Buffer;
}

export interface Packed {
  /** A `SavedTerminal` as compressed JSON. */
  bytes: Buffer;
  /** False if old scrollback was left out because output came too fast to pack it. */
  complete: boolean;
}

const keyOf = ({ from, to }: Range) => `${from}-${to}`;
const inJsonString = (text: string) => JSON.stringify(text).slice(1, -1);
/** zlib's result is a view of a larger buffer, which a copy lets go of. */
const compress = (text: string) => Buffer.from(gzipSync(text, { level: 1 }));

export function unpack(bytes: Buffer): SavedTerminal {
  return JSON.parse(gunzipSync(bytes).toString());
}

/**
 * Packs a terminal again and again at little cost. Scrollback does not change, and gzip members can be
 * joined, so each block of it is drawn and compressed only once.
 */
export class Archive {
  readonly #terminal: Xterm;
  #blocks = new Map<string, Block>();
  #identity: object | undefined;
  #dropped = 0;

  constructor(terminal: Xterm) {
    this.#terminal = terminal;
    terminal.onResize(() => this.#blocks.clear());
  }

  /** Packs old blocks, one in each turn of the event loop. It gives up if a flood makes that pointless. */
  async prepare(): Promise<void> {
    const start = this.#ranges()[0]?.to ?? 0;
    for (let turns = this.#ranges().length; turns > 0; turns--) {
      const ranges = this.#ranges();
      const [first, ...others] = ranges.filter((range) => !this.#blocks.has(keyOf(range))).slice(1);
      if (!first || others.length === 0 || (ranges[0]?.to ?? 0) - start > BLOCK_ROWS) return;
      this.#packBlock(first);
      await nextTurn();
    }
  }

  /** `screen` is the part of the snapshot that follows the scrollback. */
  pack(screen: string, whole: boolean): Packed {
    const terminal = this.#terminal;
    const ranges = this.#ranges();
    const kept = new Map<string, Block>();
    let allowance = whole ? ranges.length : MAX_BLOCKS_AT_ONCE;
    for (const range of ranges) {
      const block = this.#blocks.get(keyOf(range)) ?? (allowance-- > 0 ? this.#packBlock(range) : undefined);
      if (!block) break;
      kept.set(keyOf(range), block);
    }
    this.#blocks = kept;
    const blocks = [...kept.values()].reverse();
    const bytes = Buffer.concat([
      compress(`{"cols":${terminal.cols},"rows":${terminal.rows},"snapshot":"`),
      ...blocks.map((block) => block.drawn),
      compress(`${inJsonString(screen)}","screenText":${JSON.stringify(screenText(terminal))},"allText":"`),
      ...blocks.map((block) => block.text),
      compress(`${inJsonString(textBelowHistory(terminal))}"}`),
    ]);
    return { bytes, complete: kept.size === ranges.length };
  }

  /** The blocks of the scrollback, newest first. */
  #ranges(): Range[] {
    if (this.#identity !== historyIdentity(this.#terminal)) {
      this.#identity = historyIdentity(this.#terminal);
      this.#blocks.clear();
      onHistoryTrimmed(this.#terminal, (count) => {
        this.#dropped += count;
      });
    }
    const ranges: Range[] = [];
    for (let to = this.#dropped + historyLength(this.#terminal); to > this.#dropped; ) {
      const from = Math.max(this.#dropped, Math.floor((to - 1) / BLOCK_ROWS) * BLOCK_ROWS);
      ranges.push({ from, to });
      to = from;
    }
    return ranges;
  }

  #packBlock(range: Range): Block {
    const [from, to] = [range.from - this.#dropped, range.to - this.#dropped];
    const block = {
      drawn: compress(inJsonString(drawHistory(this.#terminal, from, to))),
      text: compress(inJsonString(historyText(this.#terminal, from, to))),
    };
    this.#blocks.set(keyOf(range), block);
    return block;
  }
}

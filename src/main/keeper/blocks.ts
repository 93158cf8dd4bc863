import { gunzipSync, gzipSync } from 'node:zlib';
import { historyLength, type Xterm } from '../../shared/terminal/internals.ts';
import { dropHistory } from '../../shared/terminal/row-memory.ts';
import { drawHistory } from '../../shared/terminal/snapshot.ts';
import type { SavedTerminal } from './protocol.ts';
import { historyText, screenText, textBelowHistory } from './screen.ts';

/** Packing one block takes about a millisecond, which is as long as an echo may have to wait. */
export const BLOCK_ROWS = 256;

/** Rows of scrollback as parts of JSON strings, compressed. gzip members can be joined, so a save reuses them. */
export interface Block {
  rows: number;
  drawn: Uint8Array;
  text: Uint8Array;
}

const inJsonString = (text: string) => JSON.stringify(text).slice(1, -1);
/** zlib's result is a view of a larger buffer, and so is a small copy that `Buffer` makes. */
const compress = (text: string) => new Uint8Array(gzipSync(text, { level: 1 }));

/** The newest row of scrollback never goes into a block, because the screen decides whether its line goes on. */
export function packableRows(terminal: Xterm): number {
  return Math.max(0, historyLength(terminal) - 1);
}

/** Moves the oldest rows out of the terminal. */
export function takeBlock(terminal: Xterm): Block {
  const rows = Math.min(BLOCK_ROWS, packableRows(terminal));
  const drawn = compress(inJsonString(drawHistory(terminal, 0, rows)));
  const text = compress(inJsonString(historyText(terminal, 0, rows)));
  dropHistory(terminal, rows);
  return { rows, drawn, text };
}

export function readBlocks(blocks: readonly Block[], form: 'drawn' | 'text'): string {
  if (blocks.length === 0) return '';
  return JSON.parse(`"${gunzipSync(Buffer.concat(blocks.map((block) => block[form])))}"`);
}

/** A `SavedTerminal` as compressed JSON: the blocks, the terminal's own scrollback from row `from`, and `screen`. */
export function pack(blocks: readonly Block[], terminal: Xterm, from: number, screen: string): Buffer {
  const to = historyLength(terminal);
  const drawn = inJsonString(drawHistory(terminal, from, to) + screen);
  return Buffer.concat([
    compress(`{"cols":${terminal.cols},"rows":${terminal.rows},"snapshot":"`),
    ...blocks.map((block) => block.drawn),
    compress(`${drawn}","screenText":${JSON.stringify(screenText(terminal))},"allText":"`),
    ...blocks.map((block) => block.text),
    compress(`${inJsonString(historyText(terminal, from, to) + textBelowHistory(terminal))}"}`),
  ]);
}

export function unpack(bytes: Buffer): SavedTerminal {
  return JSON.parse(gunzipSync(bytes).toString());
}

import { StringDecoder } from 'node:string_decoder';
import { Framer } from './framer.ts';
import type { Scheduler, Sliced } from './scheduler.ts';

/** Output as short as an echo is parsed as it arrives, without a turn in the queue. */
const ECHO_LENGTH = 1024;
/** Under a millisecond of parsing, unless the lines are very short. */
const SLICE_BYTES = 4096;
/** The program is paused above this. It is also what an interrupt has to wait behind. */
const MAX_BACKLOG_LENGTH = 64 * 1024;
/** A flood is this much output within `FLOOD_WINDOW_MS`, or a full backlog. */
const FLOOD_BYTES = 128 * 1024;
/** Or this many lines. Showing very short ones is so slow that they would never reach that many bytes. */
const FLOOD_LINES = 2000;
const FLOOD_WINDOW_MS = 50;
/** It is over once the output pauses for this long. */
const FLOOD_PAUSE_MS = 8;

function countLines(bytes: Buffer): number {
  let count = 0;
  for (let at = bytes.indexOf(10); at >= 0; at = bytes.indexOf(10, at + 1)) count++;
  return count;
}

export interface IntakeTarget {
  isFocused(): boolean;
  /** The frame ends between escape sequences. */
  parse(frame: string): void;
  setPaused(paused: boolean): void;
  floodEnded(): void;
}

/** Decides when one terminal's output is parsed, and when its program has to wait. */
export class Intake implements Sliced {
  readonly #decoder = new StringDecoder('utf8');
  readonly #framer = new Framer();
  readonly #backlog: string[] = [];
  readonly #scheduler: Scheduler;
  readonly #target: IntakeTarget;
  #length = 0;
  #paused = false;
  #receivedAt = 0;
  #window = { start: 0, bytes: 0, lines: 0 };
  #flood: NodeJS.Timeout | undefined;

  constructor(scheduler: Scheduler, target: IntakeTarget) {
    this.#scheduler = scheduler;
    this.#target = target;
  }

  get focused(): boolean {
    return this.#target.isFocused();
  }

  get isFlooded(): boolean {
    return this.#flood !== undefined;
  }

  receive(bytes: Buffer): void {
    for (let at = 0; at < bytes.length; at += SLICE_BYTES)
      this.#queue(this.#decoder.write(bytes.subarray(at, at + SLICE_BYTES)));
    const now = performance.now();
    this.#receivedAt = now;
    if (now - this.#window.start > FLOOD_WINDOW_MS) this.#window = { start: now, bytes: 0, lines: 0 };
    this.#window.bytes += bytes.length;
    if (!this.#flood) this.#window.lines += countLines(bytes);
    const isFull = this.#length > MAX_BACKLOG_LENGTH;
    if (isFull) this.#setPaused(true);
    if (isFull || this.#window.bytes > FLOOD_BYTES || this.#window.lines > FLOOD_LINES)
      this.#flood ??= setTimeout(() => this.#endFloodUnlessMore(), FLOOD_PAUSE_MS);
    this.#flood?.refresh();
    if (this.#length <= ECHO_LENGTH) this.catchUp();
    else this.#scheduler.add(this);
  }

  /** Parses all output received so far. */
  catchUp(): void {
    while (this.runSlice());
  }

  /** No more output will come, so half a character is all there is of it. */
  end(): void {
    this.#queue(this.#decoder.end());
    this.catchUp();
  }

  runSlice(): boolean {
    const frame = this.#backlog.shift();
    if (frame === undefined) return false;
    this.#length -= frame.length;
    this.#target.parse(frame);
    if (this.#length === 0) this.#setPaused(false);
    return this.#length > 0;
  }

  #queue(text: string): void {
    const frame = this.#framer.push(text);
    if (frame) this.#backlog.push(frame);
    this.#length += frame.length;
  }

  #setPaused(paused: boolean): void {
    if (paused === this.#paused) return;
    this.#paused = paused;
    this.#flood?.refresh();
    this.#target.setPaused(paused);
  }

  /** Timers come before reads, so the pause may have been this thread's own, with output waiting all along. */
  #endFloodUnlessMore(): void {
    const received = this.#receivedAt;
    setImmediate(() => {
      if (this.#length > 0 || this.#receivedAt !== received) return void this.#flood?.refresh();
      this.#flood = undefined;
      this.#target.floodEnded();
    });
  }
}

import { Backlog } from './backlog.ts';
import type { Scheduler } from './scheduler.ts';

/** Output as short as an echo is parsed as it arrives, without a turn in the queue. */
const ECHO_LENGTH = 1024;
/** A flood is this much output within `FLOOD_WINDOW_MS`. */
const FLOOD_LENGTH = 64 * 1024;
const FLOOD_WINDOW_MS = 50;
/** Gathering ends when the output pauses for this long, and in any case often enough to show progress. */
const GATHER_PAUSE_MS = 20;
const MAX_GATHER_MS = 300;

export interface IntakeTarget {
  isFocused(): boolean;
  parse(frame: string): void;
  setPaused(paused: boolean): void;
  /** Brackets the parsing of a backlog that replaces all that the terminal holds. */
  setReplacing(replacing: boolean): void;
  /** How many plain lines would now replace all that the terminal holds, if any number would. */
  linesToReplaceAll(): number | undefined;
}

/** Decides when one terminal's output is parsed, and when its program has to wait. */
export class Intake {
  readonly #backlog = new Backlog();
  readonly #scheduler: Scheduler;
  readonly #target: IntakeTarget;
  #window = { start: 0, length: 0 };
  #floodAt = Number.NEGATIVE_INFINITY;
  #gathering: { until: number; pause: NodeJS.Timeout } | undefined;

  constructor(scheduler: Scheduler, target: IntakeTarget) {
    this.#scheduler = scheduler;
    this.#target = target;
  }

  get focused(): boolean {
    return this.#target.isFocused();
  }

  get isFlooded(): boolean {
    return this.#backlog.length > 0 || performance.now() - this.#floodAt < 2 * FLOOD_WINDOW_MS;
  }

  receive(text: string): void {
    const now = performance.now();
    const caughtUp = this.#backlog.length === 0;
    if (now - this.#window.start > FLOOD_WINDOW_MS) this.#window = { start: now, length: 0 };
    this.#window.length += text.length;
    const flood = this.#window.length > FLOOD_LENGTH;
    if (flood) this.#floodAt = now;
    const keep = flood && caughtUp && !this.#gathering ? this.#target.linesToReplaceAll() : undefined;
    if (keep) this.#backlog.startGathering(keep);
    this.#backlog.push(text);

    if (this.#backlog.isGathering && now < (this.#gathering?.until ?? Number.POSITIVE_INFINITY)) {
      this.#gathering ??= {
        until: now + MAX_GATHER_MS,
        pause: setTimeout(() => this.#release(), GATHER_PAUSE_MS),
      };
      this.#gathering.pause.refresh();
    } else if (this.#backlog.length <= ECHO_LENGTH) this.runSlice();
    else this.#release();
  }

  /** The user has typed, and what follows must not wait for a timer. */
  hurry(): void {
    this.#window.length = 0;
    if (this.#gathering) this.#release();
  }

  /** Parses all output received so far. */
  catchUp(): void {
    while (this.runSlice());
  }

  runSlice(): boolean {
    this.#stopGathering();
    const { replacesAll } = this.#backlog;
    if (replacesAll) this.#target.setReplacing(true);
    const frame = this.#backlog.takeSlice();
    if (frame) this.#target.parse(frame);
    if (replacesAll && !this.#backlog.replacesAll) {
      this.#floodAt = performance.now();
      this.#target.setReplacing(false);
    }
    // Resuming only once it is empty lets a flood be gathered again.
    if (this.#backlog.length === 0) this.#target.setPaused(false);
    return this.#backlog.length > 0;
  }

  #release(): void {
    const gathered = this.#gathering !== undefined;
    this.#stopGathering();
    if (gathered || this.#backlog.isFull) this.#target.setPaused(true);
    this.#scheduler.add(this);
  }

  #stopGathering(): void {
    clearTimeout(this.#gathering?.pause);
    this.#gathering = undefined;
    this.#backlog.stopGathering();
  }
}

/** How long an idle CLI may fail to look ready. A release that draws differently must not stay starting. */
const MAX_WARM_UP_MS = 20_000;

/** The time between a CLI's first input box and its being ready for input. */
export class WarmUp {
  readonly #settleMs: number;
  #idleAt: number | undefined;
  #readyAt: number | undefined;

  constructor(settleMs: number) {
    this.#settleMs = settleMs;
  }

  get wasReady(): boolean {
    return this.#readyAt !== undefined;
  }

  /** When it ends, on what is known now. Call it only while the CLI looks idle. */
  endsAt(isReady: boolean, now: number): number {
    this.#idleAt ??= now;
    if (isReady) this.#readyAt ??= now;
    return this.#readyAt === undefined ? this.#idleAt + MAX_WARM_UP_MS : this.#readyAt + this.#settleMs;
  }

  /** A dialog at the start may stay open for any time, and the CLI may start again after it. */
  restart(): void {
    this.#idleAt = undefined;
    this.#readyAt = undefined;
  }
}

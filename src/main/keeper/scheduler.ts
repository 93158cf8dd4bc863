export interface Sliced {
  readonly focused: boolean;
  /** Does a short piece of work, and returns whether more is waiting. */
  runSlice(): boolean;
}

/**
 * The one queue in which mirrors wait to parse. Each turn of the event loop runs a slice of the first
 * focused terminal and a slice of the first other one, so input is read between any two turns.
 */
export class Scheduler {
  readonly #waiting = new Set<Sliced>();
  #scheduled = false;

  add(work: Sliced): void {
    this.#waiting.add(work);
    this.#schedule();
  }

  #schedule(): void {
    if (this.#scheduled || this.#waiting.size === 0) return;
    this.#scheduled = true;
    setImmediate(() => {
      this.#scheduled = false;
      try {
        this.#runFirst(true);
        this.#runFirst(false);
      } finally {
        this.#schedule();
      }
    });
  }

  #runFirst(focused: boolean): void {
    const work = this.#waiting.values().find((waiting) => waiting.focused === focused);
    if (!work) return;
    this.#waiting.delete(work);
    if (work.runSlice()) this.#waiting.add(work);
  }
}

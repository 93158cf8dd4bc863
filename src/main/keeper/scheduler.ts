/** Input and new output are read between any two turns. */
const TURN_MS = 1;
/** For this long after a key, other terminals get one slice in each `YIELD_MS`: 2 MB a second between them. */
const TYPING_MS = 500;
const YIELD_MS = 2;

export interface Sliced {
  readonly focused: boolean;
  /** Does a short piece of work, and returns whether more is waiting. */
  runSlice(): boolean;
}

/**
 * The one queue in which terminals wait for work. The focused ones and the others take turns. While the user
 * types, the others are slowed, because floods also keep their programs and the kernel on every core.
 */
export class Scheduler {
  readonly #waiting = new Set<Sliced>();
  #turn: NodeJS.Immediate | undefined;
  #yielding: NodeJS.Timeout | undefined;
  #typedAt = Number.NEGATIVE_INFINITY;

  add(work: Sliced): void {
    this.#waiting.add(work);
    if (work.focused || !this.#yielding) this.#schedule();
  }

  /** Runs one short step of background work when its turn comes. */
  inTurn<Result>(step: () => Result): Promise<Result> {
    return new Promise((resolve) => {
      const runSlice = () => {
        resolve(Promise.try(step));
        return false;
      };
      this.add({ focused: false, runSlice });
    });
  }

  typed(): void {
    this.#typedAt = performance.now();
  }

  #schedule(): void {
    this.#turn ??= setImmediate(() => {
      this.#turn = undefined;
      let more = true;
      try {
        const end = performance.now() + TURN_MS;
        do more = this.#runRound();
        while (more && performance.now() < end);
      } finally {
        if (more) this.#schedule();
      }
    });
  }

  /** Returns whether there was anything to do. */
  #runRound(): boolean {
    const ranFocused = this.#runFirst(true);
    if (this.#yielding || !this.#runFirst(false)) return ranFocused;
    if (performance.now() - this.#typedAt < TYPING_MS) {
      this.#yielding = setTimeout(() => {
        this.#yielding = undefined;
        this.#schedule();
      }, YIELD_MS);
    }
    return true;
  }

  #runFirst(focused: boolean): boolean {
    for (const work of this.#waiting) {
      if (work.focused !== focused) continue;
      this.#waiting.delete(work);
      if (work.runSlice()) this.#waiting.add(work);
      return true;
    }
    return false;
  }
}

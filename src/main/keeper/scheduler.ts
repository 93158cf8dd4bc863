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
  readonly #chores = new Set<() => boolean>();
  readonly #choreRunner: Sliced = {
    focused: false,
    runSlice: () => {
      const [step] = this.#chores;
      let more = false;
      try {
        more = step?.() ?? false;
      } finally {
        if (step && !more) this.#chores.delete(step);
      }
      return this.#chores.size > 0;
    },
  };
  #turn: NodeJS.Immediate | undefined;
  #yielding: NodeJS.Timeout | undefined;
  #typedAt = Number.NEGATIVE_INFINITY;

  add(work: Sliced): void {
    this.#waiting.add(work);
    if (work.focused || !this.#yielding) this.#schedule();
  }

  /** Repeats a short step until it returns false. Chores hold memory while they run, so they go one at a time. */
  addChore(step: () => boolean): void {
    this.#chores.add(step);
    this.add(this.#choreRunner);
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

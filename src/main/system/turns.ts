/** Runs work one piece at a time for each key, in the order that it was given. */
export class Turns {
  readonly #last = new Map<string, Promise<unknown>>();

  take<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const done = (this.#last.get(key) ?? Promise.resolve()).then(work, work);
    this.#last.set(key, done);
    return done.finally(() => this.#last.get(key) === done && this.#last.delete(key));
  }
}

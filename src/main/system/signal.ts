/** One event with any number of listeners. */
export class Signal<Value = void> {
  readonly #listeners = new Set<(value: Value) => void>();

  /** Returns the function that removes the listener. */
  on(listener: (value: Value) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  emit(value: Value): void {
    for (const listener of [...this.#listeners]) listener(value);
  }

  /** Resolves to true once `holds` does, asking now and at each event, or to false when the wait is over. */
  until(holds: () => boolean, timeoutMs?: number, abort?: AbortSignal): Promise<boolean> {
    if (holds()) return Promise.resolve(true);
    return new Promise((resolve) => {
      const finish = (held: boolean) => {
        remove();
        clearTimeout(timer);
        abort?.removeEventListener('abort', giveUp);
        resolve(held);
      };
      const giveUp = () => finish(false);
      const remove = this.on(() => holds() && finish(true));
      const timer = timeoutMs === undefined ? undefined : setTimeout(giveUp, timeoutMs);
      abort?.addEventListener('abort', giveUp);
    });
  }
}

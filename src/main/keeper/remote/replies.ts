/** The replies that tmux gives by itself, each with the first version that does. */
const TMUX_REPLIES: [version: number, reply: RegExp][] = [
  // Device attributes, status, cursor position, size, name, and the two colours of `window-style`.
  [3.2, /^\x1b(?:\[[?>][\d;]*c|\[0n|\[\d+;\d+R|\[8;[\d;]+t|P>\||\]1[01];)/],
  // The colour scheme, five modes, and settings.
  [3.6, /^\x1b(?:\[\?997;|\[\?(?:12|1004|1006|2004|2031);\d\$y|P[01]\$r)/],
];

/**
 * Passes on the mirror's replies to the queries that tmux ignores. tmux answers at once, so one of ours to an
 * earlier query would come out of order. The program has by then taken that query for unsupported, and would
 * read the reply as typing.
 */
export class Replies {
  readonly #send: (replies: string) => void;
  #waiting = '';

  constructor(send: (replies: string) => void) {
    this.#send = send;
  }

  add(reply: string, tmuxVersion: string): void {
    const version = Number(/\d+\.\d/.exec(tmuxVersion)?.[0] ?? Number.POSITIVE_INFINITY);
    const isAnswered = TMUX_REPLIES.some(([since, pattern]) => version >= since && pattern.test(reply));
    this.#waiting = isAnswered ? '' : this.#waiting + reply;
    queueMicrotask(() => {
      if (this.#waiting) this.#send(this.#waiting);
      this.#waiting = '';
    });
  }
}

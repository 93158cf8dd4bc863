import { parse, type Xterm } from './internals.ts';
import { restoreSnapshot } from './snapshot.ts';
import type { TerminalFrame } from './stream.ts';

/** The reports of focus and colour scheme that xterm sends unasked. The mirror sends the real ones. */
const UNASKED_REPORT = /^\x1b\[(?:[IO]|\?997;\dn)$/;

/**
 * Keeps a view's terminal equal to the mirror, and passes on only what the user did. Frames are parsed
 * synchronously, so whatever xterm says meanwhile is a reply to a query, which the mirror has answered.
 */
export class Replica {
  readonly #terminal: Xterm;
  #parsing = false;

  constructor(terminal: Xterm, onInput: (data: string, binary: boolean) => void) {
    this.#terminal = terminal;
    terminal.onData((data) => {
      if (!this.#parsing && !UNASKED_REPORT.test(data)) onInput(data, false);
    });
    terminal.onBinary((data) => onInput(data, true));
  }

  apply(frame: TerminalFrame): void {
    this.#parsing = true;
    try {
      if (frame.kind === 'snapshot') restoreSnapshot(this.#terminal, frame, frame.data);
      else if (frame.kind === 'resize') this.#terminal.resize(frame.cols, frame.rows);
      else parse(this.#terminal, frame.data);
    } finally {
      this.#parsing = false;
    }
  }
}

import type { Terminal } from '@xterm/xterm';

/** Enough rows to tell one place in a repetitive log from another. */
const LANDMARK_ROWS = 5;

const textAt = (terminal: Terminal, row: number) =>
  terminal.buffer.active.getLine(row)?.translateToString(true);

/** Returns a user who has scrolled up to the same text after a snapshot has replaced the buffer. */
export class ReadingPosition {
  #place: { row: number; landmark: (string | undefined)[] } | undefined;

  get isScrolledUp(): boolean {
    return this.#place !== undefined;
  }

  note(terminal: Terminal): void {
    const { viewportY: row, baseY } = terminal.buffer.active;
    if (row >= baseY) return;
    const landmark = Array.from({ length: LANDMARK_ROWS }, (_, offset) => textAt(terminal, row + offset));
    this.#place = { row, landmark };
  }

  restore(terminal: Terminal): void {
    if (!this.#place) return;
    const { landmark } = this.#place;
    // Old rows are dropped from the top, so the text can only have moved up.
    let { row } = this.#place;
    while (row >= 0 && !landmark.every((text, offset) => text === textAt(terminal, row + offset))) row--;
    if (row >= 0) terminal.scrollToLine(row);
    this.forget();
  }

  forget(): void {
    this.#place = undefined;
  }
}

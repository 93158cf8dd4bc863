import type { Terminal } from '@xterm/xterm';

/** Enough rows to tell one place in a repetitive log from another. */
const LANDMARK_ROWS = 5;

/** Returns a user who has scrolled up to the same text after a snapshot has replaced the buffer. */
export class ReadingPosition {
  #place: { row: number; landmark: (string | undefined)[] } | undefined;

  keepThrough(terminal: Terminal, replace: () => void): void {
    const textAt = (row: number) => terminal.buffer.active.getLine(row)?.translateToString(true);
    const { viewportY, baseY } = terminal.buffer.active;
    if (viewportY < baseY) {
      const landmark = Array.from({ length: LANDMARK_ROWS }, (_, offset) => textAt(viewportY + offset));
      this.#place = { row: viewportY, landmark };
    }
    replace();
    // The scrollback may be still to come, in the next snapshot.
    if (!this.#place || terminal.buffer.active.baseY === 0) return;
    const { landmark } = this.#place;
    // Old rows are dropped from the top, so the text can only have moved up.
    let { row } = this.#place;
    while (row >= 0 && !landmark.every((text, offset) => text === textAt(row + offset))) row--;
    if (row >= 0) terminal.scrollToLine(row);
    this.forget();
  }

  forget(): void {
    this.#place = undefined;
  }
}

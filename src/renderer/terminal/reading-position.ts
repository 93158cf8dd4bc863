import type { Terminal } from '@xterm/xterm';

/** Enough rows to tell one place in a repetitive log from another. */
const LANDMARK_ROWS = 5;

/** Runs `replace`, which swaps the whole buffer, and returns a user who had scrolled up to the same text. */
export function keepingReadingPosition(terminal: Terminal, replace: () => void): void {
  const textAt = (row: number) => terminal.buffer.active.getLine(row)?.translateToString(true);
  const { viewportY, baseY } = terminal.buffer.active;
  const landmark = Array.from({ length: LANDMARK_ROWS }, (_, offset) => textAt(viewportY + offset));
  replace();
  if (viewportY === baseY) return;
  // Old rows are dropped from the top, so the text can only have moved up.
  for (let row = viewportY; row >= 0; row--) {
    if (!landmark.every((text, offset) => text === textAt(row + offset))) continue;
    terminal.scrollToLine(row);
    return;
  }
}

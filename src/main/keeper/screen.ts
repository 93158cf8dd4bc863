import type { Screen } from '@reins/harness-sdk';
import { Terminal } from '@xterm/headless';
import {
  activeBuffer,
  type BufferName,
  hiddenModes,
  historyLength,
  packedRow,
  type Xterm,
} from '../../shared/terminal/internals.ts';
import { prepareTerminal, TERMINAL_OPTIONS } from '../../shared/terminal/options.ts';
import { drawRows, plainRows, rowText } from '../../shared/terminal/rows.ts';
import { restoreSnapshot } from '../../shared/terminal/snapshot.ts';
import type { TerminalSize } from '../../shared/terminal/stream.ts';
import type { SavedTerminal } from './protocol.ts';

export function createHeadless({ cols, rows }: TerminalSize): Terminal {
  return prepareTerminal(new Terminal({ ...TERMINAL_OPTIONS, cols, rows }));
}

export function readScreen(terminal: Xterm, pasteWasOn: boolean): Screen {
  const { cols, modes } = terminal;
  const buffer = activeBuffer(terminal);
  const top = historyLength(terminal, buffer);
  const rows = Array.from({ length: terminal.rows }, (_, row) => packedRow(terminal, buffer, top + row));
  const { x, y } = hiddenModes(terminal);
  return {
    lines: rows.map((row) => rowText(row, cols).trimEnd()),
    solidLines: rows.map((row) => rowText(row, cols, true).trimEnd()),
    cursor: { x: Math.min(x, cols - 1), y, visible: modes.showCursor },
    bracketedPaste: modes.bracketedPasteMode ? 'on' : pasteWasOn ? 'off' : 'never',
  };
}

function screenTextOf(terminal: Xterm, buffer: BufferName): string {
  const top = historyLength(terminal, buffer);
  return plainRows(terminal, buffer, top, top + terminal.rows, top + terminal.rows).trimEnd();
}

export function screenText(terminal: Xterm): string {
  return screenTextOf(terminal, activeBuffer(terminal));
}

export function historyText(terminal: Xterm, from: number, to: number): string {
  return plainRows(terminal, 'normal', from, to, historyLength(terminal) + 1);
}

/** The text that follows the scrollback: the normal screen, and then the alternate one if that is on show. */
export function textBelowHistory(terminal: Xterm): string {
  const alternate = activeBuffer(terminal) === 'alt' ? screenText(terminal) : '';
  return [screenTextOf(terminal, 'normal'), alternate].filter(Boolean).join('\n');
}

/**
 * A snapshot, at the saved size, of a blank screen with the saved rows in its scrollback. There the next
 * program cannot erase them, and an old dialog is not taken for one of its own.
 */
export function asScrollback(saved: SavedTerminal): string {
  const terminal = createHeadless(saved);
  restoreSnapshot(terminal, saved, saved.snapshot);
  const buffers: BufferName[] = activeBuffer(terminal) === 'alt' ? ['normal', 'alt'] : ['normal'];
  const drawn = buffers.map((buffer) => {
    let end = historyLength(terminal, buffer) + terminal.rows;
    while (end > 0 && !rowText(packedRow(terminal, buffer, end - 1), terminal.cols).trim()) end--;
    return drawRows(terminal, buffer, 0, end);
  });
  terminal.dispose();
  const rows = drawn.filter(Boolean).join('\r\n');
  return rows && `${rows}${'\r\n'.repeat(saved.rows)}\x1b[H`;
}

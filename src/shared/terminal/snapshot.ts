import { changeStyle, PLAIN } from './cell-style.ts';
import {
  activeBuffer,
  applyState,
  captureState,
  hiddenModes,
  historyLength,
  markCursorRowWrapped,
  parse,
  type Xterm,
} from './internals.ts';
import { drawRows, SNAPSHOT_OSC, WRAPPED_MARK } from './rows.ts';
import type { TerminalSize } from './stream.ts';

/*
 * A snapshot is escape sequences, so any terminal of the right size can show it. Its last sequence is a
 * private one with the state that only `restoreSnapshot` can put back.
 */

const MOUSE_TRACKING = { none: 0, x10: 9, vt200: 1000, drag: 1002, any: 1003 };
const MOUSE_ENCODINGS: Record<string, number> = { SGR: 1006, SGR_PIXELS: 1016 };
const STEADY_CURSORS: Record<string, number> = { block: 2, underline: 4, bar: 6 };

/** A full reset in xterm leaves the cursor's visibility, the newline mode and changed colours alone. */
const RESET = '\x1bc\x1b[?25h\x1b[20l\x1b]104\x07\x1b]110\x07\x1b]111\x07\x1b]112\x07';

function drawModes(terminal: Xterm): string {
  const { modes } = terminal;
  const hidden = hiddenModes(terminal);
  const set = [
    modes.applicationCursorKeysMode && 1,
    modes.originMode && 6,
    modes.reverseWraparoundMode && 45,
    modes.applicationKeypadMode && 66,
    modes.sendFocusMode && 1004,
    modes.bracketedPasteMode && 2004,
    modes.synchronizedOutputMode && 2026,
    hidden.colorSchemeUpdates && 2031,
    MOUSE_TRACKING[modes.mouseTrackingMode],
    MOUSE_ENCODINGS[hidden.mouseEncoding],
  ];
  const cursor = STEADY_CURSORS[hidden.cursorStyle ?? ''];
  const hasRegion = hidden.scrollTop > 0 || hidden.scrollBottom < terminal.rows - 1;
  const sequences = [
    hasRegion && `${hidden.scrollTop + 1};${hidden.scrollBottom + 1}r`,
    ...set.map((mode) => mode && `?${mode}h`),
    !modes.wraparoundMode && '?7l',
    !modes.showCursor && '?25l',
    modes.insertMode && '4h',
    hidden.newlineMode && '20h',
    hidden.kittyFlags && `=${hidden.kittyFlags}u`,
    cursor && `${cursor - (hidden.cursorBlink ? 1 : 0)} q`,
    `${Math.max(0, hidden.y - (modes.originMode ? hidden.scrollTop : 0)) + 1};${hidden.x + 1}H`,
  ];
  return sequences.map((body) => (body ? `\x1b[${body}` : '')).join('') + changeStyle(PLAIN, hidden.pen);
}

/** The scrollback from `from` up to `to`. Any run of it may go before `drawScreen` to make a snapshot. */
export function drawHistory(terminal: Xterm, from: number, to: number): string {
  return from < to ? `${drawRows(terminal, 'normal', from, to)}\r\n` : '';
}

/** A snapshot of everything but the scrollback and changed colours. */
export function drawScreen(terminal: Xterm): string {
  const screenOf = (buffer: 'normal' | 'alt') => {
    const top = historyLength(terminal, buffer);
    return drawRows(terminal, buffer, top, top + terminal.rows);
  };
  const alternate = activeBuffer(terminal) === 'alt' ? `\x1b[?1049h\x1b[H${screenOf('alt')}` : '';
  const state = `\x1b]${SNAPSHOT_OSC};${JSON.stringify(captureState(terminal))}\x07`;
  return screenOf('normal') + alternate + drawModes(terminal) + state;
}

/** Replaces all that the terminal holds. */
export function restoreSnapshot(terminal: Xterm, { cols, rows }: TerminalSize, snapshot: string): void {
  let state: string | undefined;
  const handler = terminal.parser.registerOscHandler(SNAPSHOT_OSC, (data) => {
    if (data === WRAPPED_MARK) markCursorRowWrapped(terminal);
    else state = data;
    return true;
  });
  try {
    parse(terminal, RESET);
    terminal.resize(cols, rows);
    parse(terminal, snapshot);
  } finally {
    handler.dispose();
  }
  if (state) applyState(terminal, JSON.parse(state));
}

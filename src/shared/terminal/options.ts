import type { Terminal } from '@xterm/headless';
import { amendXterm } from './amend-xterm.ts';
import { graphemeWidths } from './graphemes.ts';
import { dropsCells, type Xterm } from './internals.ts';

export const SCROLLBACK_ROWS = 10_000;

/** A view shows what its mirror holds only if both parse with the same options. */
export const TERMINAL_OPTIONS = {
  allowProposedApi: true,
  scrollback: SCROLLBACK_ROWS,
  vtExtensions: { kittyKeyboard: true },
  windowOptions: { getWinSizeChars: true },
  // Binary output would otherwise log a line for each bad sequence.
  logLevel: 'off',
} as const;

/** Completes a terminal that was made with `TERMINAL_OPTIONS`. */
export function prepareTerminal<T extends Xterm & Pick<Terminal, 'unicode'>>(terminal: T): T {
  const widths = graphemeWidths((cells) => dropsCells(terminal, cells));
  terminal.unicode.register(widths);
  terminal.unicode.activeVersion = widths.version;
  amendXterm(terminal);
  return terminal;
}

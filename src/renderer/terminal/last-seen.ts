import type { Terminal } from '@xterm/xterm';
import { drawRows } from '../../shared/terminal/rows.ts';
import { drawScreen } from '../../shared/terminal/snapshot.ts';
import type { TerminalSize } from '../../shared/terminal/stream.ts';
import type { ReadingPosition } from './reading-position.ts';

/** Each is one screen as text, some 10 KB. */
const MAX_SESSIONS = 200;
/** Ends the scroll region and the pen's style, erases the screen and hides the cursor. */
const CLEAR = '\x1b[r\x1b[m\x1b[2J\x1b[?25l';

/** How the user left a session. It is drawn at once on their return, until the keeper's snapshot is there. */
export interface LastSeen {
  screen: { data: string } & TerminalSize;
  position: ReadingPosition;
}

/** Oldest first. */
const sessions = new Map<string, LastSeen>();

export function rememberSeen(sessionId: string, terminal: Terminal, position: ReadingPosition): void {
  const { cols, rows } = terminal;
  const { viewportY, baseY } = terminal.buffer.active;
  position.note(terminal);
  // The screen goes first in any case, for the modes that keys and pastes depend on.
  let data = drawScreen(terminal);
  if (viewportY < baseY) data += CLEAR + drawRows(terminal, 'normal', viewportY, viewportY + rows);
  sessions.set(sessionId, { screen: { data, cols, rows }, position });
  const [oldest] = sessions.keys();
  if (oldest && sessions.size > MAX_SESSIONS) sessions.delete(oldest);
}

export function takeLastSeen(sessionId: string): LastSeen | undefined {
  const seen = sessions.get(sessionId);
  sessions.delete(sessionId);
  return seen;
}

export interface TerminalSize {
  cols: number;
  rows: number;
}

/**
 * What a view receives. A snapshot replaces all that the view holds: it comes first, again whenever the
 * view fell behind, and again when the session is resumed. A `partial` one leaves out the
 * scrollback. Each other frame has the next `seq`.
 */
export type TerminalFrame =
  | ({ kind: 'snapshot'; seq: number; data: string; partial?: boolean } & TerminalSize)
  | { kind: 'output'; seq: number; data: string }
  | ({ kind: 'resize'; seq: number } & TerminalSize);

/** The colours that a terminal reports when a program asks, each as `#rrggbb`. */
export interface Palette {
  scheme: 'light' | 'dark';
  foreground: string;
  background: string;
  cursor: string;
  /** The 16 ANSI colours. */
  ansi: readonly string[];
}

import type { TerminalSize } from '../../shared/terminal/stream.ts';

/** What runs behind a terminal. */
export interface Program {
  readonly pid: number;
  /** Returns false if the program cannot be given the input. */
  write(data: Buffer): boolean;
  resize(size: TerminalSize): void;
  /** While paused it delivers no output, and the program waits once its buffer is full. */
  setPaused(paused: boolean): void;
  foreground(): 'launched' | 'job';
}

export interface ProgramEvents {
  /** The bytes may end anywhere, and may be overwritten once the call returns. */
  output(bytes: Buffer): void;
  /** Comes after all output. */
  exit(exitCode: number, signal: number | null): void;
}

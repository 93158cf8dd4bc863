import type { Palette, TerminalSize } from '../../shared/terminal/stream.ts';
import type { RemoteFacts } from './protocol.ts';

/** What runs behind a terminal. */
export interface Program {
  readonly pid: number;
  readonly remote?: RemoteFacts;
  /** Returns false if the program cannot be given the input. */
  write(data: Buffer): boolean;
  /** Takes the mirror's replies in place of `write`, where something else answers queries too. */
  reply?(data: string): void;
  setPalette?(palette: Palette): void;
  resize(size: TerminalSize): void;
  /** While paused it delivers no output, and the program waits once its buffer is full. */
  setPaused(paused: boolean): void;
  foreground(): 'launched' | 'job';
  /** Ends every process on the terminal, where main cannot find them by itself. */
  close?(): void;
}

export interface ProgramEvents {
  /** The bytes may end anywhere, and may be overwritten once the call returns. */
  output(bytes: Buffer): void;
  /** Has all output so far parsed before it returns, and the facts published soon. */
  settle(): void;
  /** Comes after all output. The code is null if the program vanished, as in a reboot of its machine. */
  exit(exitCode: number | null, signal: number | null): void;
}

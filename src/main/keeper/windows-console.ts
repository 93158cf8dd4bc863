import { type IPty, spawn } from 'node-pty';
import type { TerminalSize } from '../../shared/terminal/stream.ts';
import type { Program, ProgramEvents } from './program.ts';
import type { PtyCommand } from './pty.ts';

/** One program on a ConPTY, which has neither a descriptor nor a foreground group. */
export class WindowsConsole implements Program {
  readonly #pty: IPty;
  #open = true;

  constructor({ file, args, cwd, env, size }: PtyCommand, events: ProgramEvents) {
    this.#pty = spawn(file, args, { ...size, cwd, env });
    this.#pty.onData((text) => events.output(Buffer.from(text)));
    this.#pty.onExit(({ exitCode }) => {
      this.#open = false;
      events.exit(exitCode, null);
    });
  }

  get pid(): number {
    return this.#pty.pid;
  }

  write(data: Buffer): boolean {
    if (this.#open) this.#pty.write(data);
    return this.#open;
  }

  resize({ cols, rows }: TerminalSize): void {
    if (this.#open) this.#pty.resize(cols, rows);
  }

  setPaused(paused: boolean): void {
    if (paused) this.#pty.pause();
    else this.#pty.resume();
  }

  foreground(): 'launched' {
    return 'launched';
  }

  close(): void {
    if (this.#open) this.#pty.kill();
  }
}

import { readFileSync, readSync, writeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { basename, delimiter, resolve } from 'node:path';
import { type IPty, spawn } from 'node-pty';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import type { TerminalSize } from '../../shared/terminal/stream.ts';
import { statFields } from '../system/process-tree.ts';
import { statIfUsable } from '../system/usable-path.ts';
import type { Program, ProgramEvents } from './program.ts';

/** Far more than a kernel holds for a PTY. Only a process that is still writing could supply more. */
const MAX_DRAIN_BYTES = 1024 * 1024;
/** Input that the program has not read yet: several of the largest pastes. */
const MAX_UNREAD_INPUT_BYTES = 64 * 1024 * 1024;
const MAX_WRITE_RETRY_MS = 200;

export interface PtyCommand {
  file: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  size: TerminalSize;
  /** The program that counts as launched, where `file` only sets up its surroundings. */
  inner?: string | undefined;
}

/** What node-pty's Unix terminal has beyond its declared interface. */
type UnixPty = IPty & { fd: number; _socket: Socket & { _readableState: object } };

/** After a fork, these faults would only show as an exit code of 1. */
function checkCommand({ file, cwd, env }: PtyCommand): void {
  if (!statIfUsable(cwd)?.isDirectory()) {
    throw new ReinsError('not-found', `The folder ${cwd} does not exist or cannot be opened.`);
  }
  const folders = file.includes('/') ? [''] : (env.PATH ?? '/usr/bin:/bin').split(delimiter);
  if (!folders.some((folder) => statIfUsable(resolve(cwd, folder, file))?.isFile())) {
    throw new ReinsError('not-found', `The program ${file} does not exist or is not executable.`);
  }
}

/** One program on a pseudo-terminal. All of its output is delivered before its exit. */
export class Pty implements Program {
  readonly #pty: UnixPty;
  readonly #file: string;
  readonly #isWrapped: boolean;
  readonly #unread: Buffer[] = [];
  #unreadBytes = 0;
  #open = true;

  constructor(command: PtyCommand, events: ProgramEvents) {
    checkCommand(command);
    const { file, args, cwd, env, size } = command;
    try {
      this.#pty = spawn(file, args, { ...size, cwd, env, name: env.TERM ?? 'xterm-256color' }) as UnixPty;
    } catch (error) {
      throw new ReinsError('refused', `No terminal could be opened for ${file}: ${messageOf(error)}`);
    }
    this.#file = command.inner ?? file;
    this.#isWrapped = command.inner !== undefined;
    this.#readToTheEnd(events.output);
    this.#pty.onExit(({ exitCode, signal }) => {
      this.#open = false;
      events.exit(exitCode, signal || null);
    });
  }

  get pid(): number {
    return this.#pty.pid;
  }

  /**
   * libuv 1.51 takes a hang-up for the end of the data, and node-pty closes a paused terminal unread. Both lose
   * the last of a burst, so whatever is left is read just before the descriptor closes. Holding the slave
   * side open would also keep it, but delays every exit by node-pty's 200 ms timer.
   */
  #readToTheEnd(onOutput: ProgramEvents['output']): void {
    const { fd, _socket: socket } = this.#pty;
    // node-pty tells the terminal that input is UTF-8 only if it also decodes the output, and Node cannot undo that.
    Object.assign(socket._readableState, { decoder: null, encoding: null });
    socket.on('data', onOutput);
    const destroy = socket.destroy.bind(socket);
    socket.destroy = (error) => {
      if (!this.#open) return destroy(error);
      this.#open = false;
      while (socket.readableLength > 0) socket.read();
      const buffer = Buffer.allocUnsafe(MAX_DRAIN_BYTES);
      let length = 0;
      try {
        for (let count = 1; count > 0 && length < buffer.length; length += count) {
          count = readSync(fd, buffer, length, buffer.length - length, null);
        }
      } catch {
        // EIO or EAGAIN: nothing is left.
      }
      onOutput(buffer.subarray(0, length));
      return destroy(error);
    };
  }

  /** Returns false if the terminal has closed or its program has left too much unread. */
  write(data: Buffer): boolean {
    if (!this.#open || this.#unreadBytes + data.length > MAX_UNREAD_INPUT_BYTES) return false;
    if (data.length > 0) {
      this.#unreadBytes += data.length;
      if (this.#unread.push(data) === 1) this.#flush(this.#pty.fd, 0);
    }
    return true;
  }

  /** node-pty's own writer spins while the program does not read, and outlives its descriptor. */
  #flush(fd: number, waitedMs: number): void {
    let retryMs = Math.min(waitedMs * 2 || 1, MAX_WRITE_RETRY_MS);
    try {
      for (let data = this.#unread[0]; data && this.#open; data = this.#unread[0]) {
        const written = writeSync(fd, data);
        this.#unreadBytes -= written;
        if (written < data.length) this.#unread[0] = data.subarray(written);
        else this.#unread.shift();
        retryMs = 0;
      }
    } catch (error) {
      const retry = () => this.#flush(fd, retryMs || 0.5);
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') {
        this.#unread.length = 0;
        this.#unreadBytes = 0;
      } else if (retryMs === 0) setImmediate(retry);
      else setTimeout(retry, retryMs);
    }
  }

  resize({ cols, rows }: TerminalSize): void {
    if (this.#open) this.#pty.resize(cols, rows);
  }

  setPaused(paused: boolean): void {
    if (!this.#open) return;
    if (paused) this.#pty.pause();
    else this.#pty.resume();
  }

  foreground(): 'launched' | 'job' {
    if (!this.#open) return 'launched';
    if (process.platform !== 'linux') {
      return basename(this.#pty.process ?? this.#file) === basename(this.#file) ? 'launched' : 'job';
    }
    try {
      const statOf = (pid?: number | string) => statFields(readFileSync(`/proc/${pid}/stat`, 'latin1'));
      const [, , group, , , foregroundGroup] = statOf(this.pid);
      if (Number(foregroundGroup) <= 0 || foregroundGroup === group) return 'launched';
      // A shell leaves its wrappers' group for one of its own.
      return this.#isWrapped && statOf(statOf(foregroundGroup)[1])[2] === group ? 'launched' : 'job';
    } catch {
      return 'launched';
    }
  }
}

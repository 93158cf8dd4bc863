import { ReinsError } from '../../../shared/errors.ts';
import type { Channel } from '../../system/ssh-channel.ts';

/** A row of a captured screen, with a colour for every cell, is far shorter. */
const MAX_LINE_BYTES = 16 * 1024 * 1024;
const MAX_ANSWER_BYTES = 128 * 1024 * 1024;
const NEWLINE = 10;
const BACKSLASH = 92;
const ZERO = 48;
const OUTPUT = /^%extended-output (%\d+) [^:]*: /;
/** Blocks with other flags answer the command that started the client. */
const OUR_BLOCK = /^%begin (\d+ \d+ 1)$/;

export interface ControlEvents {
  output(pane: string, bytes: Buffer): void;
  /** Any other notification, as its words. */
  notice(words: string[]): void;
}

interface Request {
  commands: number;
  answers: string[][];
  resolve(answers: string[][]): void;
  reject(error: Error): void;
}

export const lostLink = () => new ReinsError('disconnected', 'The link to the host was lost.');

/** tmux writes control characters and backslashes as three octal digits. */
export function unescapeOctal(escaped: Buffer): Buffer {
  const bytes = Buffer.allocUnsafe(escaped.length);
  const digit = (at: number) => (escaped[at] ?? ZERO) - ZERO;
  let length = 0;
  for (let at = 0; at < escaped.length; at++) {
    let byte = escaped[at] as number;
    if (byte === BACKSLASH) {
      byte = digit(at + 1) * 64 + digit(at + 2) * 8 + digit(at + 3);
      at += 3;
    }
    bytes[length++] = byte;
  }
  return bytes.subarray(0, length);
}

/** Speaks tmux's control mode. */
export class ControlClient {
  readonly #channel: Channel;
  readonly #events: ControlEvents;
  readonly #requests: Request[] = [];
  #partial: Buffer = Buffer.alloc(0);
  #block: { guard: string; lines: string[]; bytes: number } | undefined;
  #closed = false;

  constructor(channel: Channel, events: ControlEvents) {
    this.#channel = channel;
    this.#events = events;
    channel.stdout.on('data', (chunk: Buffer) => this.#receive(chunk));
    void channel.ended.then(() => {
      this.#closed = true;
      for (const { reject } of this.#requests.splice(0)) reject(lostLink());
    });
  }

  /**
   * Runs the commands with no output read between them, and gives the lines of each. `atAnswer` is called after
   * all output that came before them, and before any that came after.
   */
  run(commands: string[], atAnswer?: () => void): Promise<string[][]> {
    return new Promise((resolve, reject) => {
      if (this.#closed) return reject(lostLink());
      const finish = (answers: string[][]) => {
        atAnswer?.();
        resolve(answers);
      };
      this.#requests.push({ commands: commands.length, answers: [], resolve: finish, reject });
      this.#channel.stdin.write(`${commands.join(' ; ')}\n`);
    });
  }

  #receive(chunk: Buffer): void {
    const data = this.#partial.length > 0 ? Buffer.concat([this.#partial, chunk]) : chunk;
    let start = 0;
    for (let end = data.indexOf(NEWLINE); end >= 0; end = data.indexOf(NEWLINE, start)) {
      this.#readLine(data.subarray(start, end));
      start = end + 1;
    }
    this.#partial = data.subarray(start);
    if (this.#partial.length > MAX_LINE_BYTES || (this.#block?.bytes ?? 0) > MAX_ANSWER_BYTES)
      this.#channel.kill();
  }

  #readLine(line: Buffer): void {
    if (this.#block) {
      const text = line.toString();
      const { guard, lines } = this.#block;
      if (text === `%end ${guard}` || text === `%error ${guard}`)
        this.#endBlock(lines, text.startsWith('%end'));
      else {
        lines.push(text);
        this.#block.bytes += line.length + 1;
      }
      return;
    }
    const [head, pane] = OUTPUT.exec(line.toString('latin1', 0, 64)) ?? [];
    if (head && pane) {
      this.#events.output(pane, unescapeOctal(line.subarray(head.length)));
      return;
    }
    const text = line.toString();
    const guard = OUR_BLOCK.exec(text)?.[1];
    if (guard) this.#block = { guard, lines: [], bytes: 0 };
    else this.#events.notice(text.split(' '));
  }

  /** tmux skips the rest of a list after a command that fails. */
  #endBlock(lines: string[], succeeded: boolean): void {
    this.#block = undefined;
    const [request] = this.#requests;
    if (!request || (succeeded && request.answers.push(lines) < request.commands)) return;
    this.#requests.shift();
    if (succeeded) request.resolve(request.answers);
    else request.reject(new Error(`tmux said: ${lines.join(' ')}`));
  }
}

import type { Channel } from '../../system/ssh-channel.ts';
import { newToken } from '../../system/tokens.ts';
import { lostLink } from './control-client.ts';

/** A host that is this slow with one answer has a hung disk, and its terminals are better shown as out of reach. */
const ANSWER_LIMIT_MS = 60_000;
/** Room for a batch of the largest hook events. */
const MAX_ANSWER_BYTES = 320 * 1024 * 1024;
const NO_FOLDER = 'gone';

function split(bytes: Buffer, boundary: string): Buffer[] {
  const parts: Buffer[] = [];
  let start = 0;
  for (let end = bytes.indexOf(boundary); end >= 0; end = bytes.indexOf(boundary, start)) {
    parts.push(bytes.subarray(start, end));
    start = end + boundary.length;
  }
  return [...parts, bytes.subarray(start)];
}

/** One `sh` beside the control client, for what tmux cannot do: reading logs, hook events and exit codes. */
export class SideShell {
  readonly #channel: Channel;
  /** Nothing that a program prints can hold these. */
  readonly #boundary = newToken();
  readonly #end = Buffer.from(newToken());
  readonly #requests: { resolve(parts: Buffer[]): void; reject(error: Error): void }[] = [];
  readonly #limit: NodeJS.Timeout;
  #chunks: Buffer[] = [];
  #length = 0;
  /** The last bytes received, which may be the start of `#end`. */
  #tail: Buffer = Buffer.alloc(0);
  #closed = false;

  constructor(channel: Channel) {
    this.#channel = channel;
    this.#limit = setTimeout(() => this.#requests.length > 0 && channel.kill(), ANSWER_LIMIT_MS);
    channel.stdin.write(`boundary=${this.#boundary}\n`);
    channel.stdout.on('data', (chunk: Buffer) => this.#receive(chunk));
    void channel.ended.then(() => {
      this.#closed = true;
      clearTimeout(this.#limit);
      for (const { reject } of this.#requests.splice(0)) reject(lostLink());
    });
  }

  /** Runs a function of a launch's script, and gives the parts of what it printed. No word may hold a quote. */
  ask(script: string, ...words: (string | number)[]): Promise<Buffer[]> {
    return new Promise((resolve, reject) => {
      if (this.#closed) return reject(lostLink());
      if (this.#requests.push({ resolve, reject }) === 1) this.#limit.refresh();
      const run = `(set -- ${words.map((word) => `'${word}'`).join(' ')}; . ${script})`;
      this.#channel.stdin.write(
        `if [ -f ${script} ]; then ${run} </dev/null 2>/dev/null; else echo ${NO_FOLDER}; fi; printf %s ${this.#end}\n`,
      );
    });
  }

  #receive(chunk: Buffer): void {
    this.#limit.refresh();
    let data = Buffer.concat([this.#tail, chunk]);
    for (let end = data.indexOf(this.#end); end >= 0; end = data.indexOf(this.#end)) {
      const answer = Buffer.concat([...this.#chunks, data.subarray(0, end)]);
      this.#requests.shift()?.resolve(split(answer, this.#boundary));
      this.#chunks = [];
      this.#length = 0;
      data = data.subarray(end + this.#end.length);
    }
    const safe = Math.max(0, data.length - this.#end.length);
    this.#chunks.push(data.subarray(0, safe));
    this.#tail = data.subarray(safe);
    this.#length += safe;
    if (this.#length > MAX_ANSWER_BYTES) this.#channel.kill();
  }
}

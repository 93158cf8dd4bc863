import { ReinsError } from '../../shared/errors.ts';
import type { LoginEnvironment } from '../environment/login-environment.ts';
import { type Ending, lastLine, type Running, type StartOptions } from '../system/start-process.ts';

const DEFAULT_TIMEOUT_MS = 30_000;
const DEFAULT_MAX_BYTES = 16 * 1024 * 1024;

export interface RunOptions extends StartOptions {
  input?: Uint8Array | string;
  timeoutMs?: number;
  /** The most that the program may print. */
  maxBytes?: number;
  /** The program may run code from this folder, so it gets the sandbox of any session that works there. */
  from?: Origin | undefined;
}

export interface Origin {
  folder: string;
  /** What it must be able to write besides. */
  writable?: readonly string[] | undefined;
}

export interface RunResult extends Ending {
  stdout: Buffer;
}

export interface Program {
  path: string;
  /** Changes when the program is replaced. */
  stamp: string;
}

/**
 * Where a project's files are and its programs run. Paths are full ones. No call logs in: while the link to a
 * host is down, each rejects with `disconnected`, which is never how a program's own failure is reported.
 */
export interface Machine {
  /** Null is this machine. */
  readonly host: string | null;
  /** For a host, `home` and `platform` are known once `Machines.reach` has returned it. */
  readonly home: string;
  readonly platform: string;
  readonly login: LoginEnvironment;

  /** Runs a program to its end, whatever its code. Past a limit, it is killed and the call rejects. */
  run(argv: readonly string[], options?: RunOptions): Promise<RunResult>;
  /** What goes before a program that may run code from a folder: that folder's sandbox, if it has one. */
  enclosure(origin: Origin): string[];
  /** For a program to talk with. A host has room for few at a time, and each takes longer to start. */
  start(argv: readonly string[], options?: StartOptions): Promise<Running>;

  /** The path once every link is followed, or nothing if there is no such thing. */
  resolve(path: string): Promise<{ path: string; isFolder: boolean } | undefined>;
  /** The names of a folder's folders and links to folders. None if it cannot be read. */
  listFolders(path: string): Promise<string[]>;
  /** Relative PATH entries are ignored, so that a repository cannot supply the program. */
  findProgram(command: string, searchPath: string | undefined): Promise<Program | undefined>;
  /** Nothing if it is not there. Anything but a plain file within the limit is refused. */
  readFile(path: string, maxBytes: number): Promise<Buffer | undefined>;
  /**
   * All or nothing. The file and any new folders are private, unless `shared` leaves them to the umask, as
   * suits a repository's files.
   */
  writeFile(path: string, content: Uint8Array | string, mode?: number | 'shared'): Promise<void>;
}

/** " on box", to follow the name of a file or program in a message. */
export function onHost({ host }: Pick<Machine, 'host'>): string {
  return host === null ? '' : ` on ${host}`;
}

export function notPlainFile(path: string, maxBytes: number): ReinsError {
  return new ReinsError('refused', `${path} must be a plain file of at most ${maxBytes} bytes.`);
}

export function scriptArgv(script: string, args: readonly string[]): string[] {
  return ['/bin/sh', '-c', script, 'sh', ...args];
}

/** Runs fixed `sh` text with arguments, and gives its output. It rejects unless the script succeeds. */
export async function runScript(
  machine: Machine,
  script: string,
  args: readonly string[],
  options?: RunOptions,
): Promise<Buffer> {
  const { code, stdout, stderr } = await machine.run(scriptArgv(script, args), options);
  if (code === 0) return stdout;
  throw new ReinsError(
    'refused',
    `A command failed${onHost(machine)}: ${lastLine(stderr) || `code ${code}`}`,
  );
}

/** Gathers what a program prints, and calls `fail` once it is past a limit of the run. */
export class Output {
  readonly add: (chunk: Buffer) => void;
  readonly close: () => void;
  readonly #chunks: Buffer[] = [];

  constructor([file]: readonly string[], options: RunOptions, fail: (error: Error) => void, extraBytes = 0) {
    const { timeoutMs = DEFAULT_TIMEOUT_MS, maxBytes = DEFAULT_MAX_BYTES } = options;
    const late = () =>
      fail(new ReinsError('timeout', `${file} did not end within ${timeoutMs / 1000} seconds.`));
    const limit = setTimeout(late, timeoutMs);
    let room = maxBytes + extraBytes;
    this.close = () => clearTimeout(limit);
    this.add = (chunk) => {
      room -= chunk.length;
      if (room >= 0) this.#chunks.push(chunk);
      else fail(new ReinsError('refused', `${file} printed more than ${maxBytes} bytes.`));
    };
  }

  bytes(): Buffer {
    return Buffer.concat(this.#chunks);
  }
}

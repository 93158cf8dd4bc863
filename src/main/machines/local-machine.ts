import { readFileSync, realpathSync, statSync } from 'node:fs';
import { mkdir, readdir, stat } from 'node:fs/promises';
import { homedir, userInfo } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { ReinsError } from '../../shared/errors.ts';
import { LoginEnvironment } from '../environment/login-environment.ts';
import { IS_WINDOWS } from '../system/platform.ts';
import type { Env } from '../system/session-env.ts';
import { type StartOptions, startProcess } from '../system/start-process.ts';
import { statIfUsable } from '../system/usable-path.ts';
import {
  type Machine,
  notPlainFile,
  type Origin,
  Output,
  type Program,
  type RunOptions,
  type RunResult,
} from './machine.ts';
import { nativeArgv, PROGRAM_SUFFIXES, windowsEnv } from './windows.ts';

function unlessAbsent<Result>(path: string, read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    throw new ReinsError('refused', `${path} cannot be opened (${code}).`);
  }
}

function programAt(path: string): Program | undefined {
  const found = statIfUsable(path);
  // Package managers reset the modification time.
  return found?.isFile() ? { path, stamp: `${path} ${found.ctimeMs}` } : undefined;
}

/** The small reads of a launch are synchronous, which is quicker than a trip to the thread pool. */
export class LocalMachine implements Machine {
  readonly host = null;
  readonly home = homedir();
  readonly platform = process.platform;
  readonly login: LoginEnvironment;
  readonly #env: Env;
  #enclose: ((origin: Origin) => string[]) | undefined;

  constructor(inherited: Env) {
    const env = IS_WINDOWS ? windowsEnv(inherited) : inherited;
    this.#env = env;
    this.login = new LoginEnvironment(this, { ...env, SHELL: env.SHELL || userInfo().shell || '/bin/sh' });
  }

  encloseWith(enclose: (origin: Origin) => string[]): void {
    this.#enclose = enclose;
  }

  enclosure(origin: Origin): string[] {
    return this.#enclose?.(origin) ?? [];
  }

  async run(argv: readonly string[], options: RunOptions = {}): Promise<RunResult> {
    const child = this.#start([...(options.from ? this.enclosure(options.from) : []), ...argv], options);
    const { promise, resolve, reject } = Promise.withResolvers<RunResult>();
    const output = new Output(argv, options, reject);
    child.stdout.on('data', output.add);
    child.stdin.end(options.input);
    void child.ended.then((ending) => resolve({ ...ending, stdout: output.bytes() }));
    return promise.finally(() => {
      output.close();
      child.kill();
    });
  }

  async start(argv: readonly string[], options: StartOptions = {}) {
    return this.#start(argv, options);
  }

  async resolve(path: string) {
    return unlessAbsent(path, () => {
      const real = realpathSync.native(path);
      return { path: real, isFolder: statSync(real).isDirectory() };
    });
  }

  async listFolders(path: string): Promise<string[]> {
    const names: string[] = [];
    for (const entry of await readdir(path, { withFileTypes: true }).catch(() => [])) {
      const target = entry.isSymbolicLink() ? await stat(join(path, entry.name)).catch(() => entry) : entry;
      if (target.isDirectory()) names.push(entry.name);
    }
    return names;
  }

  async findProgram(command: string, searchPath = ''): Promise<Program | undefined> {
    if (isAbsolute(command)) return programAt(command);
    const folders = searchPath.split(delimiter).filter(isAbsolute).values();
    return folders
      .flatMap((folder) => PROGRAM_SUFFIXES.map((suffix) => join(folder, command + suffix)))
      .map(programAt)
      .find(Boolean);
  }

  async readFile(path: string, maxBytes: number): Promise<Buffer | undefined> {
    const found = unlessAbsent(path, () => statSync(path, { throwIfNoEntry: false }));
    if (found && (!found.isFile() || found.size > maxBytes)) throw notPlainFile(path, maxBytes);
    return found && unlessAbsent(path, () => readFileSync(path));
  }

  async writeFile(
    path: string,
    content: Uint8Array | string,
    mode: number | 'shared' = 0o600,
  ): Promise<void> {
    const isShared = mode === 'shared';
    await mkdir(dirname(path), { recursive: true, mode: isShared ? 0o777 : 0o700 });
    await writeFileAtomic(path, Buffer.from(content), isShared ? {} : { mode });
  }

  #start(argv: readonly string[], options: StartOptions) {
    const env = options.env ?? this.#env;
    return startProcess(nativeArgv(argv, env, this.#env), { ...options, cwd: options.cwd ?? this.home, env });
  }
}

import { ReinsError } from '../../shared/errors.ts';
import { LoginEnvironment, parseEnv } from '../environment/login-environment.ts';
import type { Link } from '../ssh/link.ts';
import { runInShell, SERVE_REQUESTS } from '../ssh/remote-shell.ts';
import { ShellPool } from '../ssh/shell-pool.ts';
import { Signal } from '../system/signal.ts';
import { type Channel, type ChannelCommand, openChannel } from '../system/ssh-channel.ts';
import { lastLine, type Running, type StartOptions } from '../system/start-process.ts';
import { newId } from '../system/tokens.ts';
import {
  type Machine,
  notPlainFile,
  type RunOptions,
  type RunResult,
  runScript,
  scriptArgv,
} from './machine.ts';
import * as scripts from './remote-scripts.ts';

const MAX_STREAMS = 3;
const STREAM_WAIT_MS = 60_000;
/** An upload is given up below this many bytes a millisecond. */
const SLOWEST_UPLOAD = 20;
const WRITE_LIMIT_MS = 30_000;
/** What `ssh` exits with when it loses its master. */
const SSH_FAILED = 255;

export class RemoteMachine implements Machine {
  readonly host: string;
  readonly link: Link;
  readonly login: LoginEnvironment;
  home = '';
  platform = '';
  readonly #shells: ShellPool;
  readonly #streamEnded = new Signal();
  #streams = 0;
  #described: Promise<void> | undefined;

  constructor(link: Link) {
    this.host = link.host;
    this.link = link;
    this.login = new LoginEnvironment(this, {});
    this.#shells = new ShellPool(() => this.#open(link.shellCommand(SERVE_REQUESTS)));
    link.changed.on(() => {
      if (link.isUp) return void this.ready().catch(() => {});
      this.#described = undefined;
      this.#shells.reset();
    });
  }

  /** Learns the host's home, and starts to read its login environment, once for each connection. */
  ready(): Promise<void> {
    this.#described ??= this.#describe().catch((error) => {
      this.#described = undefined;
      throw error;
    });
    return this.#described;
  }

  async run(argv: readonly string[], options: RunOptions = {}): Promise<RunResult> {
    const shell = await this.#shells.take();
    const result = await (async () => runInShell(shell, argv, options))().catch((error) => {
      this.#shells.discard(shell);
      this.#kill(shell);
      throw error;
    });
    if (result) {
      this.#shells.release(shell);
      return result;
    }
    this.#shells.discard(shell);
    await this.#requireLink();
    throw new ReinsError('disconnected', `The shell that ran ${argv[0]} on ${this.host} has ended.`);
  }

  /** No session on a host has a sandbox. */
  enclosure(): string[] {
    return [];
  }

  async start(argv: readonly string[], options: StartOptions = {}): Promise<Running> {
    const command = this.link.command(argv, options);
    const takeRoom = () => this.#streams < MAX_STREAMS && ++this.#streams > 0;
    if (!(await this.#streamEnded.until(takeRoom, STREAM_WAIT_MS)))
      throw new ReinsError(
        'refused',
        `${MAX_STREAMS} programs of Reins are running on ${this.host} already.`,
      );
    let isOver = false;
    const leave = () => {
      isOver = true;
      this.#streams--;
      this.#streamEnded.emit();
    };
    const channel = await this.#open(command).catch((error) => {
      leave();
      throw error;
    });
    const ended = channel.ended.finally(leave).then(async (ending) => {
      if (ending.code === SSH_FAILED) await this.#requireLink();
      return ending;
    });
    ended.catch(() => {});
    const kill = () => {
      // Once the channel has ended, the pid may be another's.
      if (isOver) return;
      this.#kill(channel);
      channel.kill();
      channel.stdout.resume();
    };
    return { stdin: channel.stdin, stdout: channel.stdout, ended, kill };
  }

  async resolve(path: string) {
    const found = (await this.#read(scripts.RESOLVE, path, []))?.toString();
    return found === undefined ? undefined : { path: found.slice(1, -1), isFolder: found.startsWith('d') };
  }

  async listFolders(path: string): Promise<string[]> {
    return (await runScript(this, scripts.LIST_FOLDERS, [path])).toString().split('\0').slice(0, -1);
  }

  async findProgram(command: string, searchPath = '') {
    const folders = searchPath.split(':').filter((folder) => folder.startsWith('/'));
    const [first, ...others] = command.startsWith('/')
      ? [command]
      : folders.map((each) => `${each}/${command}`);
    const found = first && (await this.#read(scripts.FIND_PROGRAM, first, others));
    const [path, stamp] = found?.toString().split('\0') ?? [];
    return path && stamp ? { path, stamp } : undefined;
  }

  async readFile(path: string, maxBytes: number): Promise<Buffer | undefined> {
    const content = await this.#read(scripts.READ_FILE, path, [String(maxBytes)], maxBytes + 1);
    if (content && content.length > maxBytes) throw notPlainFile(path, maxBytes);
    return content;
  }

  async writeFile(
    path: string,
    content: Uint8Array | string,
    mode: number | 'shared' = 0o600,
  ): Promise<void> {
    const size = Buffer.byteLength(content);
    const args = [path, String(size), mode.toString(8), newId()];
    const { code, stderr } = await this.run(scriptArgv(scripts.WRITE_FILE, args), {
      input: content,
      timeoutMs: WRITE_LIMIT_MS + Math.round(size / SLOWEST_UPLOAD),
    });
    if (code !== 0) throw new ReinsError('refused', lastLine(stderr) || `${path} could not be written.`);
  }

  async #describe(): Promise<void> {
    const [system = '', ...entries] = (await runScript(this, scripts.DESCRIBE, [])).toString().split('\0');
    const inherited = parseEnv(entries.slice(0, -1));
    this.platform = system.toLowerCase();
    this.home = inherited.HOME ?? '/';
    void this.login.refresh(inherited);
  }

  async #read(script: string, path: string, args: string[], maxBytes?: number): Promise<Buffer | undefined> {
    const { code, stdout, stderr } = await this.run(scriptArgv(script, [path, ...args]), {
      maxBytes,
    });
    if (code === 0) return stdout;
    if (code === scripts.ABSENT) return undefined;
    if (code === scripts.NOT_PLAIN) throw notPlainFile(path, Number(args[0]));
    throw new ReinsError('refused', `${path} on ${this.host} cannot be opened (${lastLine(stderr)}).`);
  }

  async #open(command: ChannelCommand): Promise<Channel> {
    if (!this.link.isUp) throw this.link.downError();
    return openChannel(command).catch(async (error) => {
      await this.#requireLink();
      throw error;
    });
  }

  async #requireLink(): Promise<void> {
    if (!(await this.link.isAlive())) throw this.link.downError();
  }

  /** Closing a channel signals nothing on the far side. */
  #kill({ remotePid }: Channel): void {
    runScript(this, scripts.KILL, [String(remotePid)]).catch(() => {});
  }
}

import { type ChildProcess, fork } from 'node:child_process';
import { isDisconnection, ReinsError } from '../../shared/errors.ts';
import type { IndexProgress } from '../../shared/history-api.ts';
import { RpcClient, type RpcMessage } from '../../shared/rpc.ts';
import type { Log } from '../system/log.ts';
import { Signal } from '../system/signal.ts';
import type { IndexEvents, IndexMethods } from './protocol.ts';

const IDLE_LIMIT_MS = 30_000;
const MAX_ERROR_LENGTH = 500;
/** Parsing makes garbage fast, and left alone V8 lets it pile up. */
const NODE_FLAGS = [
  '--max-semi-space-size=4',
  '--heap-growing-percent=30',
  '--max-old-space-size=256',
  '--disable-warning=ExperimentalWarning',
];

type Client = RpcClient<IndexMethods, IndexEvents>;

/** The indexer, which runs only while it is being asked. A process of its own gives all its memory back. */
export class IndexProcess {
  readonly progress = new Signal<IndexProgress>();
  readonly #script: string;
  readonly #file: string;
  readonly #log: Log;
  #running: { child: ChildProcess; client: Client } | undefined;
  #calls = 0;
  #idle: NodeJS.Timeout | undefined;

  constructor(script: string, file: string, log: Log) {
    this.#script = script;
    this.#file = file;
    this.#log = log;
  }

  async call<Name extends keyof IndexMethods>(
    method: Name,
    params: IndexMethods[Name]['params'],
  ): Promise<IndexMethods[Name]['result']> {
    clearTimeout(this.#idle);
    this.#calls++;
    const attempt = () => this.#client().call(method, params);
    try {
      // An indexer that finds its file damaged deletes it and ends, so a second one starts clean.
      return await attempt().catch((error) => (isDisconnection(error) ? attempt() : Promise.reject(error)));
    } catch (error) {
      throw isDisconnection(error) ? new ReinsError('refused', (error as Error).message) : error;
    } finally {
      if (--this.#calls === 0) this.#idle = setTimeout(() => this.stop(), IDLE_LIMIT_MS).unref();
    }
  }

  stop(): void {
    if (this.#running?.child.connected) this.#running.child.disconnect();
    this.#running = undefined;
  }

  #client(): Client {
    if (this.#running) return this.#running.client;
    const child = fork(this.#script, [this.#file], {
      execArgv: NODE_FLAGS,
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    // A failure to send shows as the end of the process.
    const client: Client = new RpcClient((call) => child.send(call, () => {}));
    let complaint = '';
    const ended = (why: string) => {
      if (this.#running?.child !== child) return;
      this.#running = undefined;
      this.#log('The history indexer stopped', why);
      client.disconnect(`The history indexer stopped: ${why}`);
    };
    child.stderr?.on('data', (data) => {
      complaint = (complaint + data).slice(0, MAX_ERROR_LENGTH);
    });
    child.on('message', (message) => client.receive(message as RpcMessage));
    child.on('error', (error) => ended(error.message));
    child.on('close', (code, signal) => ended(complaint.trim() || String(signal ?? `exit code ${code}`)));
    client.on('progress', (progress) => this.progress.emit(progress));
    this.#running = { child, client };
    return client;
  }
}

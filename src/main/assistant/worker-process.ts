import { type ChildProcess, fork } from 'node:child_process';
import type { RpcClient } from '../../shared/rpc.ts';
import type { Log } from '../system/log.ts';
import type { Env } from '../system/session-env.ts';
import { type HostMethods, peer, type Serving, type WorkerMethods } from './protocol.ts';

const IDLE_LIMIT_MS = 5 * 60_000;
const MAX_ERROR_LENGTH = 2000;

export interface WorkerParts {
  script: string;
  cwd: string;
  env(): Env;
  log: Log;
  serving: Serving<HostMethods>;
}

/** The SDK loads extensions from disk, so it runs apart from the host: from its first use, until it has been idle. */
export class WorkerProcess {
  readonly #parts: WorkerParts;
  #running: { child: ChildProcess; client: RpcClient<WorkerMethods, object> } | undefined;
  #calls = 0;
  #idle: NodeJS.Timeout | undefined;

  constructor(parts: WorkerParts) {
    this.#parts = parts;
  }

  async call<Name extends keyof WorkerMethods>(
    method: Name,
    params: WorkerMethods[Name]['params'],
  ): Promise<WorkerMethods[Name]['result']> {
    clearTimeout(this.#idle);
    this.#calls++;
    try {
      this.#running ??= this.#start();
      return await this.#running.client.call(method, params);
    } finally {
      if (--this.#calls === 0) this.#idle = setTimeout(() => this.end(), IDLE_LIMIT_MS).unref();
    }
  }

  /** It also ends one that an extension has stalled. */
  end(): void {
    const { child, client } = this.#running ?? {};
    this.#running = undefined;
    client?.disconnect('The assistant was stopped.');
    if (child?.connected) child.disconnect();
    setTimeout(() => child?.kill('SIGKILL'), 3000).unref();
  }

  #start() {
    const { script, cwd, env, log, serving } = this.#parts;
    const child = fork(script, {
      cwd,
      execArgv: [],
      env: { ...env(), ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    const { client, receive } = peer<WorkerMethods, HostMethods>(
      // A failure to send shows as the end of the process.
      (message) => child.send(message, () => {}),
      serving,
      (error) => log('Answering the assistant', error),
    );
    let complaint = '';
    const ended = async (why: string) => {
      if (this.#running?.child !== child) return;
      this.#running = undefined;
      const [clean] = (await Promise.resolve(serving.redact([why])).catch(() => [])) as string[];
      log('The assistant stopped', clean);
      client.disconnect(`The assistant's process ended. ${clean ?? ''}`);
    };
    child.stderr?.on('data', (data) => {
      complaint = (complaint + data).slice(-MAX_ERROR_LENGTH);
    });
    child.on('message', receive);
    child.on('error', (error) => void ended(error.message));
    child.on(
      'exit',
      (code, signal) =>
        void ended(/^\w*Error\b.*/m.exec(complaint)?.[0] ?? String(signal ?? `Exit code ${code}.`)),
    );
    return { child, client };
  }
}

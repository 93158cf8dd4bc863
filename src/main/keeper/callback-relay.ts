import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { logFault } from './log.ts';
import type { CallbackResponse, KeeperEvents } from './protocol.ts';

export const MAX_BODY_BYTES = 4 * 1024 * 1024;
const MAX_CONNECTIONS = 256;
/** Long enough for main to restart. */
const WAIT_FOR_MAIN_MS = 5000;
const UNAVAILABLE = 'Reins is not running. Try again once it has started.';

type Callback = KeeperEvents['callback'];

interface Pending {
  callback: Callback;
  response: ServerResponse;
  /** Set until main has been given the request. */
  waiting: NodeJS.Timeout | undefined;
}

function refuse(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, { 'content-type': 'text/plain', connection: 'close' }).end(`${reason}\n`);
}

/** The HTTP address that agents keep for life. It checks nothing: main authenticates every request. */
export class CallbackRelay {
  readonly #pending = new Map<number, Pending>();
  #main: ((callback: Callback) => void) | undefined;
  #lastRequest = 0;

  /** Returns the address. */
  async listen(): Promise<string> {
    const server = createServer((request, response) => this.#read(request, response));
    server.maxConnections = MAX_CONNECTIONS;
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${(server.on('error', logFault).address() as AddressInfo).port}`;
  }

  /** A request that the last main was given may have taken effect, so it is failed and never repeated. */
  setMain(main: ((callback: Callback) => void) | undefined): void {
    this.#main = main;
    for (const [request, pending] of this.#pending) {
      if (!pending.waiting) this.#fail(request);
      else if (main) {
        clearTimeout(pending.waiting);
        pending.waiting = undefined;
        main(pending.callback);
      }
    }
  }

  /** Returns whether the caller was still there. */
  answer(request: number, { status, headers, body }: CallbackResponse): boolean {
    return this.#take(request)?.writeHead(status, headers).end(body) !== undefined;
  }

  #read(request: IncomingMessage, response: ServerResponse): void {
    const chunks: Buffer[] = [];
    let length = 0;
    request.on('data', (chunk: Buffer) => {
      length += chunk.length;
      if (length <= MAX_BODY_BYTES) chunks.push(chunk);
    });
    request.on('end', () => {
      if (length > MAX_BODY_BYTES) return refuse(response, 413, `The limit is ${MAX_BODY_BYTES} bytes.`);
      const id = ++this.#lastRequest;
      const callback = {
        request: id,
        method: request.method ?? 'GET',
        path: request.url ?? '/',
        headers: Object.fromEntries(
          Object.entries(request.headers).map(([name, value]) => [name, `${value}`]),
        ),
        body: Buffer.concat(chunks).toString(),
      };
      const waiting = this.#main ? undefined : setTimeout(() => this.#fail(id), WAIT_FOR_MAIN_MS);
      this.#pending.set(id, { callback, response, waiting });
      response.on('close', () => this.#take(id));
      this.#main?.(callback);
    });
  }

  #fail(request: number): void {
    const response = this.#take(request);
    if (response) refuse(response, 503, UNAVAILABLE);
  }

  #take(request: number): ServerResponse | undefined {
    const pending = this.#pending.get(request);
    this.#pending.delete(request);
    clearTimeout(pending?.waiting);
    return pending?.response;
  }
}

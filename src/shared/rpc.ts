import { type ErrorCode, messageOf, ReinsError } from './errors.ts';

/** A call without an id wants no answer. */
export interface RpcCall {
  id?: number;
  method: string;
  params: unknown;
}

export type RpcAnswer =
  { id: number; result: unknown } | { id: number; error: { code: ErrorCode; message: string } };

export type RpcMessage = RpcAnswer | { event: string; data: unknown };

export type MethodTable<Methods> = { [Name in keyof Methods]: { params: unknown; result: unknown } };

/** The calling side of a connection. It knows no transport: feed it with `receive` and `disconnect`. */
export class RpcClient<Methods extends MethodTable<Methods>, Events> {
  readonly #send: (call: RpcCall) => void;
  readonly #pending = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  readonly #listeners = new Map<unknown, Set<(data: never) => void>>();
  #lastId = 0;

  constructor(send: (call: RpcCall) => void) {
    this.#send = send;
  }

  call<Name extends keyof Methods & string>(
    method: Name,
    params: Methods[Name]['params'],
  ): Promise<Methods[Name]['result']> {
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      this.#send({ id, method, params });
      this.#pending.set(id, { resolve, reject });
    });
  }

  notify<Name extends keyof Methods & string>(method: Name, params: Methods[Name]['params']): void {
    this.#send({ method, params });
  }

  /** Returns the function that removes the listener. */
  on<Name extends keyof Events>(event: Name, listener: (data: Events[Name]) => void): () => void {
    const listeners = this.#listeners.get(event) ?? new Set();
    this.#listeners.set(event, listeners.add(listener));
    return () => listeners.delete(listener);
  }

  receive(message: RpcMessage): void {
    if ('event' in message) {
      for (const listener of this.#listeners.get(message.event) ?? []) listener(message.data as never);
      return;
    }
    const pending = this.#pending.get(message.id);
    this.#pending.delete(message.id);
    if ('error' in message) pending?.reject(new ReinsError(message.error.code, message.error.message));
    else pending?.resolve(message.result);
  }

  /** Fails every call in flight. The client may be used again once its transport is back. */
  disconnect(reason: string): void {
    for (const { reject } of this.#pending.values()) reject(new ReinsError('disconnected', reason));
    this.#pending.clear();
  }
}

/**
 * The answering side. `run` starts at once, so calls take effect in the order in which they arrived.
 * Anything it throws other than a `ReinsError` is a bug, and goes to `onBug` as well.
 */
export async function answerCall(
  id: number | undefined,
  run: () => unknown,
  send: (answer: RpcAnswer) => void,
  onBug: (error: unknown) => void,
): Promise<void> {
  try {
    const result = await run();
    if (id !== undefined) send({ id, result: result ?? null });
  } catch (error) {
    if (!(error instanceof ReinsError)) onBug(error);
    const code = error instanceof ReinsError ? error.code : 'internal';
    if (id !== undefined) send({ id, error: { code, message: messageOf(error) } });
  }
}

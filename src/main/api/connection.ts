import * as z from 'zod';
import { API, type ApiEvents, type ApiInput, type ApiMethods, type ApiName } from '../../shared/api.ts';
import { ReinsError } from '../../shared/errors.ts';
import { answerCall, type RpcMessage } from '../../shared/rpc.ts';
import { parseInput } from '../../shared/validation.ts';
import type { Log } from '../system/log.ts';
import type { View } from '../views/view-hub.ts';
import type { Caller, Credentials, Gate } from './gate.ts';

const envelope = z.object({ id: z.int().optional(), method: z.string(), params: z.unknown() });

/** What a handler knows of the connection that its call came on. */
export interface CallContext {
  caller: Caller;
  views: Map<number, View>;
  closed: AbortSignal;
  emit<Name extends keyof ApiEvents>(event: Name, data: ApiEvents[Name]): void;
}

export function refuseBrowser({ caller }: CallContext): void {
  if (caller === 'browser') throw new ReinsError('refused', 'This cannot be done from a browser.');
}

type Answer<Result> = [Result] extends [null] ? void | Promise<void> : Result | Promise<Result>;

export type Handlers = {
  [Name in ApiName]: (input: ApiInput<Name>, context: CallContext) => Answer<ApiMethods[Name]['result']>;
};

export interface Connection {
  receive(message: unknown): void;
  close(): void;
}

/** Throws unless the gate admits the caller. There is no other way to reach a handler. */
export type Connect = (credentials: Credentials, send: (message: RpcMessage) => void) => Connection;

export function connector(gate: Gate, handlers: Handlers, log: Log): Connect {
  return (credentials, send) => {
    const closing = new AbortController();
    const context: CallContext = {
      caller: gate.admit(credentials),
      views: new Map(),
      closed: closing.signal,
      emit: (event, data) => deliver({ event, data }),
    };
    const deliver = (message: RpcMessage) => {
      if (!closing.signal.aborted) send(message);
    };
    const dispatch = (message: unknown) => {
      const { method, params } = parseInput(envelope, message);
      if (!Object.hasOwn(API, method))
        throw new ReinsError(
          'invalid',
          `There is no method "${method}". If you have updated Reins, run "reins quit" first; agents go on.`,
        );
      const name = method as ApiName;
      return handlers[name](parseInput(API[name].input, params) as never, context);
    };

    return {
      receive(message) {
        if (closing.signal.aborted) return;
        const { id } = (message ?? {}) as { id?: unknown };
        void answerCall(
          typeof id === 'number' ? id : undefined,
          () => dispatch(message),
          deliver,
          (error) => log('Answering a call', error),
        );
      },
      close() {
        closing.abort();
        for (const view of context.views.values()) view.close();
      },
    };
  };
}

import type { AssistantProvider } from '../../shared/assistant.ts';
import type { Chat } from '../../shared/assistant-api.ts';
import { answerCall, type MethodTable, type RpcCall, RpcClient, type RpcMessage } from '../../shared/rpc.ts';

type Method<Params, Result = null> = { params: Params; result: Result };

export interface ModelChoice {
  provider: AssistantProvider;
  model: string;
  baseUrl: string | undefined;
  key: string | undefined;
}

/** The conversation is in the worker's current folder. A change of `revision` says that its file may have changed. */
export interface Conversation {
  id: string;
  revision: string;
  /** Without it, the conversation is kept where the terminal's CLI finds it. */
  folder: string | undefined;
}

export interface TurnSetup {
  conversation: Conversation;
  model: ModelChoice;
  hasTools: boolean;
  privacy: boolean;
  /** Whether the project's own skills and extensions load: as Reins's trust says, or if null as the CLI's does. */
  trustsProject: boolean | null;
}

export interface WorkerMethods {
  read: Method<Pick<TurnSetup, 'conversation' | 'trustsProject'>>;
  /** Gives the last answer. */
  prompt: Method<{ setup: TurnSetup; text: string; context: string | null }, string>;
  stop: Method<null>;
  complete: Method<{ model: ModelChoice; system: string; text: string }, string>;
  models: Method<AssistantProvider, string[]>;
}

export type Action =
  | { kind: 'bash'; command: string }
  | { kind: 'write'; path: string; content: string }
  | { kind: 'other'; tool: string; input: unknown };

export interface HostMethods {
  /** Rejects with the reason if the action may not happen. A command must be run with these words before it. */
  permit: Method<Action, string[]>;
  redact: Method<string[], string[]>;
  show: Method<Pick<Chat, 'entries' | 'notices' | 'needsTrust'> & { from: number }>;
}

export type Serving<Methods extends MethodTable<Methods>> = {
  [Name in keyof Methods]: (params: Methods[Name]['params']) => unknown;
};

/** One end of a line on which both sides call. */
export function peer<Theirs extends MethodTable<Theirs>, Ours extends MethodTable<Ours>>(
  send: (message: object) => void,
  serving: Serving<Ours>,
  onBug: (error: unknown) => void,
) {
  const client = new RpcClient<Theirs, object>(send);
  function receive(message: RpcCall | RpcMessage): undefined {
    if (!('method' in message)) return void client.receive(message);
    const { id, method, params } = message;
    void answerCall(id, () => serving[method as keyof Ours](params as never), send, onBug);
  }
  return { client, receive };
}

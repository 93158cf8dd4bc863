import * as z from 'zod';
import { consent, id, method, prompt, size } from './api-method.ts';
import { MAX_MEMORY_BYTES, PROVIDER_IDS } from './assistant.ts';
import { apiKey } from './config-api.ts';
import type { Session } from './model.ts';
import { modelName } from './names.ts';
import { baseUrl, variableName } from './settings.ts';

/** All of it may come from a model, so it is shown as text or as harmless Markdown. */
export type ChatEntry =
  | { kind: 'user' | 'answer' | 'error'; text: string }
  | { kind: 'tool'; tool: string; input: string; output: string; state: 'running' | 'done' | 'failed' };

export interface Chat {
  /** The session that holds its approvals and checkpoints, once it has had a prompt. */
  sessionId: string | null;
  entries: ChatEntry[];
  isBusy: boolean;
  /** Extensions that failed to load, and the like. */
  notices: string[];
  /** The project has skills or extensions of its own, which are left out. */
  needsTrust: boolean;
}

export interface Suggestion {
  /** One line, with no control character. */
  command: string;
  warning: string | null;
}

const words = prompt.regex(/\S/, 'The text is empty');
/** `pane` is the session that the user has in front of them. */
const place = { project: id, pane: id.optional() };

export const ASSISTANT_API = {
  /** With neither `key` nor `keyEnv`, the provider's key stays, unless its address changes. */
  'assistant.setUp': method()({
    provider: z.enum(PROVIDER_IDS),
    model: modelName,
    baseUrl: baseUrl.optional(),
    key: apiKey.optional(),
    keyEnv: variableName.optional(),
  }),
  /** From the SDK's own catalogue. No provider is asked. */
  'assistant.models': method<string[]>()({ provider: z.enum(PROVIDER_IDS) }),
  'assistant.chat': method<Chat>()({ project: id }),
  /** Gives the answer once the turn is over. If it rejects, the caller should keep the text. */
  'assistant.send': method<string>()({ ...place, text: words }),
  'assistant.stop': method()({ project: id }),
  /** Starts a new conversation. The last stays in History. */
  'assistant.clear': method()({ project: id }),
  'assistant.toTerminal': method<Session>()({ project: id, consent, size: size.optional() }),
  /** Exactly what goes with the next request. Null in privacy mode. */
  'assistant.context': method<string | null>()(place),
  'assistant.memory': method<{ path: string; text: string }>()({ project: id }),
  'assistant.remember': method()({
    project: id,
    text: prompt.refine(
      (text) => encodeURI(text.toWellFormed()).replace(/%../g, '%').length <= MAX_MEMORY_BYTES,
      `The notes are longer than ${MAX_MEMORY_BYTES} bytes`,
    ),
  }),
  /** It runs and types nothing. */
  'assistant.suggest': method<Suggestion>()({ ...place, words }),
};

export interface AssistantEvents {
  /** `entries` replace those from `from` on. */
  chatChanged: Chat & { project: string; from: number };
}

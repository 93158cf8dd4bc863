import { id, method, prompt } from './api-method.ts';

export interface QueuedPrompt {
  id: string;
  text: string;
  createdAt: number;
  /** `held`: its session ended first, so it goes only once the user releases it. `typing` is past changing. */
  standing: 'waiting' | 'held' | 'typing';
}

export interface PromptQueue {
  prompts: QueuedPrompt[];
  /** Why the first that waits cannot be typed now. */
  obstacle: string | null;
}

export interface LastAnswer {
  text: string;
  /** `screen` is the whole terminal, for want of anything better. */
  source: 'hook' | 'transcript' | 'screen';
}

const queued = { id, prompt: id };

export const LEDGER_API = {
  /** Null while a turn is under way, or if the latest prompt got no answer. */
  'sessions.answer': method<LastAnswer | null>()({ id }),
  'queue.list': method<PromptQueue>()({ id }),
  'queue.edit': method()({ ...queued, text: prompt }),
  'queue.cancel': method()(queued),
  /** Lets a held prompt go. In an ended session, it waits for the resume. */
  'queue.release': method()(queued),
};

export interface LedgerEvents {
  /** This session's queue has changed. */
  queueChanged: { id: string };
}

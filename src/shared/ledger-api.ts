import { id, method, prompt } from './api-method.ts';
import type { UsageTotal } from './history-api.ts';
import type { Session } from './model.ts';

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

export interface TimelineEntry {
  at: number;
  /** When a wait or an operation ended. */
  until: number | null;
  kind: 'launch' | 'delivery' | 'turn' | 'reply' | 'tool' | 'approval' | 'wait' | 'report' | 'error';
  /** Counted from 1, for what comes from the transcript. */
  turn: number | null;
  /** Such as "done", "denied in the window" or "never settled". */
  outcome: string | null;
  text: string;
  /** Why it came out that way. */
  note: string | null;
}

/** Its texts come from agents. Show them through `visibleText`. */
export interface Timeline {
  session: Pick<Session, 'id' | 'title' | 'harness' | 'host' | 'cwd' | 'policy' | 'state' | 'nativeId'>;
  usage: UsageTotal | null;
  /** What the entries leave out, in sentences. */
  gaps: string[];
  entries: TimelineEntry[];
}

const queued = { id, prompt: id };

export const LEDGER_API = {
  /** Null while a turn is under way, or if the latest prompt got no answer. */
  'sessions.answer': method<LastAnswer | null>()({ id }),
  /** Secrets are redacted. */
  'sessions.inspect': method<Timeline>()({ id }),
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

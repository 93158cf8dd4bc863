import * as z from 'zod';
import { id, method, prompt } from './api-method.ts';
import { MAX_INBOX_PAGE } from './inbox.ts';
import type { Session } from './model.ts';

const MAX_LOOKED_AT = 200;

/** All text comes from an agent and is stored as it came. Show it through `visibleText`. */
export type ItemContent =
  /** The session needs the user, and only its terminal can take the answer. */
  | { kind: 'dialog'; text: string | null }
  /** `text` is the whole of what would be run or changed. In a `diff`, lines start with `+`, `-` or a space. */
  | {
      kind: 'approval';
      tool: string;
      description: string | null;
      text: string;
      format: 'text' | 'diff';
      warning?: string | undefined;
    }
  | { kind: 'question'; text: string; choices: string[]; freeText: boolean }
  | { kind: 'unconfirmed'; prompt: string; reason: string }
  | { kind: 'report'; title: string; markdown: string }
  | { kind: 'finished' }
  | { kind: 'error'; text: string | null }
  | { kind: 'limited'; text: string | null; resetsAt: number | null };

export type ItemKind = ItemContent['kind'];
export type ContentOf<Kind extends ItemKind> = Extract<ItemContent, { kind: Kind }>;

const answer = z.discriminatedUnion('action', [
  z.strictObject({ action: z.literal('approve') }),
  z.strictObject({ action: z.literal('deny'), text: prompt.optional() }),
  /** One of a question's choices, or free text. For news, the session's next prompt. */
  z.strictObject({ action: z.literal('reply'), text: prompt.regex(/\S/, 'The reply is empty') }),
  z.strictObject({ action: z.literal('resend') }),
  z.strictObject({ action: z.literal('drop') }),
]);
export type Answer = z.output<typeof answer>;

export interface Settlement {
  /** `expired`: nothing is left to answer, as when the session has ended. */
  outcome: 'approved' | 'denied' | 'answered' | 'resent' | 'dropped' | 'dismissed' | 'expired';
  /** Null if it was not the user who settled it. */
  where: 'window' | 'browser' | 'command' | 'terminal' | null;
  /** The reply, the reason for a denial, or why it expired. */
  text: string | null;
  at: number;
}

export interface InboxItem<Kind extends ItemKind = ItemKind> {
  id: string;
  sessionId: string;
  createdAt: number;
  content: ContentOf<Kind>;
  /** A settled item is always read. */
  read: boolean;
  /** Null while it is open. */
  settled: Settlement | null;
}

export interface InboxCounts {
  /** Open items that wait for an answer, read or not. */
  waiting: number;
  /** The sessions that have such items. The one that has waited longest comes first. */
  sessionsWaiting: string[];
  /** Unread items that wait for nothing. */
  news: number;
  /** The sessions that have such news. */
  sessionsWithNews: string[];
}

export interface InboxPage {
  items: InboxItem[];
  total: number;
}

/** Why a session is in its state, in sentences for the user. */
export interface Explanation extends Pick<Session, 'state' | 'since' | 'limitedDetection'> {
  verdict: string;
  sources: { name: string; says: string; at: number | null; decided: boolean }[];
}

/** `open` is the `waiting` items, oldest first, and then the news, newest first. */
const view = z.enum(['open', 'waiting', 'settled']);
export type InboxView = z.output<typeof view>;

/** Where the `reins` command runs: its process, and the session that its environment names. */
const from = z.strictObject({ pid: z.int(), session: id.optional() }).optional();

export const INBOX_API = {
  'sessions.explain': method<Explanation>()({ id }),
  'inbox.list': method<InboxPage>()({
    view: view.default('open'),
    limit: z.int().min(1).max(MAX_INBOX_PAGE).default(50),
    offset: z.int().nonnegative().default(0),
  }),
  'inbox.get': method<InboxItem>()({ id }),
  /** Takes effect once. */
  'inbox.answer': method<InboxItem>()({ id, answer, from }),
  /** Without an id, every item. */
  'inbox.markRead': method()({ id: id.optional() }),
  /** Without an id, all news that has been read. */
  'inbox.dismiss': method()({ id: id.optional(), from }),
  /** What this connection has in front of the user now: these sessions' terminals, or the inbox or board. */
  'inbox.look': method()({ sessions: z.array(id).max(MAX_LOOKED_AT), inbox: z.boolean().default(false) }),
};

export interface InboxEvents {
  /** A new or changed item. */
  inboxItem: InboxItem;
  /** Items were deleted, or many changed at once. List them again. `replaced` names one that made way for another. */
  inboxStale: { replaced?: string };
}

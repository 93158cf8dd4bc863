import { type HistoryMessage, POLICIES, type Tokens } from '@reins/harness-sdk';
import * as z from 'zod';
import { consent, id, method, size } from './api-method.ts';
import { variables } from './config-api.ts';
import { MAX_MESSAGES_PER_READ, MAX_RESULTS, MAX_SEARCH_LENGTH, MAX_USAGE_DAYS } from './history-limits.ts';
import type { Session } from './model.ts';

/** In everything below, null means unknown. No text holds an escape code. */
export interface PastConversation {
  harness: string;
  /** The CLI's own id. */
  id: string;
  title: string;
  /** The machine that it ran on. Here, null is this one. */
  host: string | null;
  cwd: string | null;
  model: string | null;
  updatedAt: number;
}

export interface SearchResult extends PastConversation {
  /** The text around a match, and the number of the message that holds it. */
  snippet: { text: string; message: number } | null;
}

export interface Usage {
  tokens: Tokens | null;
  /** US dollars, as far as the CLI has reported them. */
  cost: number | null;
}

export interface UsageTotal extends Usage {
  /** Some of the tokens have no reported cost. */
  costIsPartial: boolean;
}

export interface ConversationSummary extends PastConversation, UsageTotal {
  messageCount: number;
  /** The tokens of the last model call, and the most that the model takes. */
  context: number | null;
  contextLimit: number | null;
  /** What was wrong with the transcript. */
  problem: string | null;
}

export interface ConversationDetails extends ConversationSummary {
  /** The session of Reins that is in this conversation, running or not. */
  sessionId: string | null;
  /** Why it can only be forked: a process outside Reins has it open. */
  openElsewhere: string | null;
}

export interface PastMessage extends HistoryMessage {
  at: number | null;
}

export interface UsageRow extends Usage {
  /** YYYY-MM-DD in the host's time zone. */
  day: string;
  harness: string;
  /** The name of the project, or the folder where no project holds it. */
  project: string | null;
  model: string | null;
}

export interface UsageReport {
  /** Every day of the period, oldest first. */
  days: string[];
  rows: UsageRow[];
}

export interface HistoryProblems {
  /** The first few, each a sentence that names the harness and the file. */
  problems: string[];
  problemCount: number;
}

/** A conversation's id or a unique start of it. Without a host, it may be on any machine. */
const conversation = { id, harness: id.optional(), host: id.nullable().optional() };
const filters = { project: id.optional(), harness: id.optional() };

export const HISTORY_API = {
  /** Reads what has changed in the transcripts. Meanwhile the other calls answer from what is indexed so far. */
  'history.refresh': method<HistoryProblems>()({}),
  /** Conversations that hold every word, newest first, after those that have them in the title. */
  'history.search': method<{ results: SearchResult[]; total: number }>()({
    text: z.string().max(MAX_SEARCH_LENGTH).default(''),
    ...filters,
    limit: z.int().min(1).max(MAX_RESULTS).default(30),
    offset: z.int().nonnegative().default(0),
  }),
  'history.get': method<ConversationDetails>()(conversation),
  /** The conversation that a session is in, brought up to date, or null while it has no transcript. */
  'history.ofSession': method<ConversationSummary | null>()({ id }),
  'history.read': method<PastMessage[]>()({
    ...conversation,
    from: z.int().nonnegative(),
    count: z.int().min(1).max(MAX_MESSAGES_PER_READ),
  }),
  /** Resumes or forks. Gives the session that has the conversation, if one does. A missing project is added. */
  'history.open': method<Session>()({
    ...conversation,
    fork: z.boolean(),
    variables,
    consent,
    size: size.optional(),
  }),
  /** The first prompt for a hand-off. The same transcript always gives the same text. */
  'history.brief': method<string>()(conversation),
  /** Starts `profile` in the conversation's folder, with the brief that the user has seen. */
  'history.handOff': method<Session>()({
    ...conversation,
    profile: id,
    brief: z.string().regex(/\S/, 'The brief is empty'),
    policy: z.enum(POLICIES).optional(),
    variables,
    consent,
    size: size.optional(),
  }),
  /** The last `days` days, today included. */
  'usage.get': method<UsageReport>()({ days: z.int().min(1).max(MAX_USAGE_DAYS), ...filters }),
};

export interface IndexProgress {
  doneBytes: number;
  totalBytes: number;
}

export interface HistoryEvents {
  /** While transcripts are being read. The answer to `history.refresh` marks the end. */
  historyProgress: IndexProgress;
}

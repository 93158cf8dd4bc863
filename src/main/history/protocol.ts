import type {
  ConversationSummary,
  HistoryProblems,
  IndexProgress,
  PastMessage,
  SearchResult,
  UsageRow,
} from '../../shared/history-api.ts';

export interface ConversationName {
  /** The whole id, or a unique start of it. */
  id: string;
  harness?: string | undefined;
  host?: string | null | undefined;
}

export interface Filters {
  harness?: string | undefined;
  /** Only conversations in or below these folders of one machine. */
  folders?: { host: string | null; paths: string[] } | undefined;
}

export interface SearchRequest extends Filters {
  text: string;
  limit: number;
  offset: number;
}

export type FolderUsage = Omit<UsageRow, 'project'> & { host: string | null; cwd: string | null };

/** The transcript folder of each harness to read. */
export type Roots = Record<string, string>;

export interface ReplayedMessage extends PastMessage {
  /** How many prompts the conversation has had up to here. */
  turn: number;
  /** Whether a tool call has its result. Null for any other message, and where the transcript cannot tell. */
  settled: boolean | null;
}

export interface Replay {
  messages: ReplayedMessage[];
  /** How many came before them. */
  omitted: number;
}

/** What the host asks of the indexer. */
export interface IndexMethods {
  refresh: { params: { host: string | null; roots: Roots }; result: HistoryProblems };
  search: { params: SearchRequest; result: { results: SearchResult[]; total: number } };
  get: { params: ConversationName; result: ConversationSummary };
  read: { params: ConversationName & { from: number; count: number }; result: PastMessage[] };
  /** The last `count` messages, each cut to `length`. */
  replay: { params: ConversationName & { count: number; length: number }; result: Replay };
  usage: { params: Filters & { since: number }; result: FolderUsage[] };
}

export interface IndexEvents {
  progress: IndexProgress;
}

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

/** What the host asks of the indexer. */
export interface IndexMethods {
  refresh: { params: { host: string | null; roots: Roots }; result: HistoryProblems };
  search: { params: SearchRequest; result: { results: SearchResult[]; total: number } };
  get: { params: ConversationName; result: ConversationSummary };
  read: { params: ConversationName & { from: number; count: number }; result: PastMessage[] };
  usage: { params: Filters & { since: number }; result: FolderUsage[] };
}

export interface IndexEvents {
  progress: IndexProgress;
}

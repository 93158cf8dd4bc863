import { isJsonObject, type Json, type JsonObject, stringAt } from './json.ts';

/** A folder of the CLI's own: the variable's value if it is set, and else the user's home, then a path below. */
export interface CliFolder {
  readonly env: string;
  /** Below the variable's value. */
  readonly inEnv?: string;
  readonly inHome: string;
}

export interface TranscriptAdapter {
  readonly root: CliFolder;
  /**
   * A glob below the root that matches the saved conversation with this id, which may end in `*`. Without
   * it, a conversation counts as saved once it has had a turn.
   */
  pattern?(id: string): string;
  /** With it, the CLI's conversations appear in History and Usage. */
  readonly history?: HistoryAdapter;
  /** With it and `pattern`, a conversation can be moved to another machine. */
  readonly move?: MoveAdapter;
}

/** Paths are below the transcript's root. `cwd` is the folder that the conversation will go on in. */
export interface MoveAdapter {
  /** Globs for the files that belong to a conversation, beside its transcript. */
  companions?(id: string): readonly string[];
  /** Where the CLI will look for a file. The default is where it was. */
  path?(path: string, cwd: string): string;
  /** Rewrites a line of the transcript that names the old folder. Return nothing to keep it as it is. */
  record?(record: JsonObject, cwd: string): JsonObject | undefined;
}

/** Every path here is below the transcript's root and uses `/`. In a pattern, only `*` is special. */
export interface HistoryAdapter {
  readonly source: LineSource | DatabaseSource;
  /**
   * Says what one line or row adds to its conversation. Return nothing for a record that is unknown or of no
   * interest. `memo` is the last one that was returned for this conversation, and at first it is empty.
   */
  read(record: JsonObject, memo: JsonObject): HistoryEntry | undefined;
  /** The ids of the tool calls whose result this record holds. It also gets the lines that `skip` matches. */
  settles?(record: JsonObject): readonly (string | undefined)[];
  /** A file of JSON lines that names conversations. The last title for an id wins. */
  readonly titles?: {
    readonly path: string;
    read(record: JsonObject): Pick<ConversationFacts, 'id' | 'title'>;
  };
  /** The files by which a running CLI shows that it has a conversation open. */
  readonly openMarks?: {
    pattern(id: string): string;
    /** The pid that a mark names for this conversation. Without it, a mark counts while it is locked. */
    pid?(mark: { path: string; text: string }, id: string): number | undefined;
  };
}

/** One file of JSON lines for each conversation. A name that ends in `.zst` is decompressed. */
export interface LineSource {
  readonly kind: 'lines';
  readonly patterns: readonly string[];
  /** Matches the first few hundred bytes of bulky lines that `read` would ignore, which are then never parsed. */
  readonly skip?: RegExp;
  /** What the path alone tells. */
  identify?(path: string): ConversationFacts;
  /** A small file that holds facts which the transcript lacks. */
  readonly beside?: { path(transcript: string): string; read(text: string): ConversationFacts };
}

/** A SQLite file with many conversations. The host opens it read-only. */
export interface DatabaseSource {
  readonly kind: 'sqlite';
  readonly patterns: readonly string[];
  /** Selects `id` and `stamp` for each conversation. One whose stamp has changed is read again. */
  readonly list: string;
  /** Queries that take `:id`. Their rows, in order, are the conversation's records. */
  readonly records: readonly string[];
}

/** A later value replaces an earlier one. Times are milliseconds since 1970. */
export interface ConversationFacts {
  readonly id?: string | undefined;
  readonly cwd?: string | undefined;
  readonly title?: string | undefined;
  readonly model?: string | undefined;
  readonly contextLimit?: number | undefined;
  /** When this conversation began, which for a fork is later than what it copied. The default is the file's age. */
  readonly createdAt?: number | undefined;
  /** Marks a subagent's transcript. It is not listed, and its usage counts for the conversation named here. */
  readonly parent?: string | undefined;
  /** Marks a fork that holds no copy: it begins with what the named conversation had at `createdAt`. */
  readonly base?: string | undefined;
  /** The format version, if the adapter does not know it. The transcript is still read, with a warning. */
  readonly unknownVersion?: string | undefined;
}

/** No token is in two of these. Reasoning counts as output. */
export interface Tokens {
  readonly input: number;
  readonly output: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
}

export interface HistoryMessage {
  /** `user` is what a person wrote, never injected context. `tool` is a call in one line, without its result. */
  readonly role: 'user' | 'assistant' | 'tool';
  readonly text: string;
  /** The id of a tool call, by which `settles` names it. */
  readonly call?: string | undefined;
}

export interface HistoryEntry {
  readonly at?: number | undefined;
  readonly facts?: ConversationFacts | undefined;
  readonly messages?: readonly HistoryMessage[] | undefined;
  /** One model call. All zeroes mean that the provider reported nothing. */
  readonly usage?:
    | {
        /** The same wherever the call is repeated or copied, forks included, so that it counts once. */
        readonly key: string;
        readonly tokens: Tokens;
        /** US dollars. Zero means that the CLI knows no price. */
        readonly cost?: number | undefined;
      }
    | undefined;
  /** For a CLI that reports cost as a running total. A fork goes on from its source's total, in the same series. */
  readonly runningCosts?: readonly { series: string; model: string; total: number }[] | undefined;
  readonly memo?: JsonObject | undefined;
}

/** The finite number at a path in a record, or nothing. */
export function numberAt(value: Json | undefined, ...path: string[]): number | undefined {
  const found = path.reduce((inner, key) => (isJsonObject(inner) ? inner[key] : undefined), value);
  return typeof found === 'number' && Number.isFinite(found) ? found : undefined;
}

/** The ISO time at a path in a record, or nothing. */
export function timeAt(value: Json | undefined, ...path: string[]): number | undefined {
  return Date.parse(stringAt(value, ...path) ?? '') || undefined;
}

/** The texts of a message's content, which is a string or a list of blocks that may have a `text`. */
export function textsOf(content: Json | undefined): string[] {
  if (typeof content === 'string') return [content];
  return Array.isArray(content) ? content.flatMap((block) => stringAt(block, 'text') ?? []) : [];
}

const TELLING_ARGUMENTS = ['command', 'cmd', 'file_path', 'filePath', 'path', 'pattern', 'query', 'url'];

/** A tool call as its name and its most telling argument. */
export function toolCall(name: string | undefined, input: Json | undefined, id?: string): HistoryMessage {
  const values = isJsonObject(input)
    ? [...TELLING_ARGUMENTS.map((key) => input[key]), ...Object.values(input)]
    : [input];
  return {
    role: 'tool',
    text: `${name ?? 'tool'} ${values.find((value) => typeof value === 'string') ?? ''}`,
    call: id,
  };
}

/** For an API whose count of input tokens includes the cached ones. */
export function splitCached({ input, ...rest }: Tokens): Tokens {
  return { input: Math.max(0, input - rest.cacheRead - rest.cacheWrite), ...rest };
}

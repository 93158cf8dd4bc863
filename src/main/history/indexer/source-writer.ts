import { hash } from 'node:crypto';
import { isAbsolute } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { ConversationFacts, HistoryEntry, HistoryMessage, JsonObject } from '@reins/harness-sdk';
import { messageOf } from '../../../shared/errors.ts';
import type { PastMessage } from '../../../shared/history-api.ts';
import { spaceOut } from '../../../shared/search-text.ts';
import { totalTokens } from '../../../shared/usage.ts';
import { plainLine } from '../../status/plain-text.ts';
import { type IndexDatabase, SOURCE_IDS } from './database.ts';

/** Messages are stored and searched in runs of about this length: few enough to list every match at once. */
const CHUNK_LENGTH = 16_000;
const MAX_MESSAGE_LENGTH = 200_000;
const MAX_LINE_LENGTH = 200;
const MAX_TITLE_LENGTH = 120;
const MAX_PATH_LENGTH = 4096;
const MAX_TOKENS_IN_CALL = 1e9;
const LATEST_TIME = Date.UTC(3000);
/** An id becomes a word of a command line and part of a file pattern. */
const SAFE_ID = /^\w[\w.-]{0,199}$/;
const CONTROL = /[[\p{Cc}\p{Bidi_Control}]--[\n\t]]/gv;

/** Where the reading of a source stands, and what is known so far. */
interface State {
  offset: number;
  fingerprint: string;
  memo: JsonObject;
  facts: ConversationFacts;
  firstPrompt?: string;
  lastAt?: number;
  context?: number;
  messages: number;
  records: number;
  damaged: number;
  failure?: string;
}

function plainText(text: string): string {
  if (text.search(CONTROL) < 0) return text;
  return stripVTControlCharacters(text).replace(CONTROL, '');
}

export function titleOf(text: string): string {
  return plainLine(plainText(text.slice(0, MAX_MESSAGE_LENGTH)), MAX_TITLE_LENGTH);
}

const timeOf = (time: number | undefined) => (time && time > 0 && time < LATEST_TIME ? time : undefined);

export function forgetSource(db: IndexDatabase, id: number): void {
  db.write('DELETE FROM words WHERE rowid IN (SELECT id FROM chunks WHERE source = ?)', id);
  for (const table of ['chunks', 'calls', 'runningCosts', 'cursors'])
    db.write(`DELETE FROM ${table} WHERE source = ?`, id);
  db.write('DELETE FROM sources WHERE id = ?', id);
}

/** Folds the records of one transcript into the index. The index is consistent after each `save`. */
export class SourceWriter {
  readonly state: State;
  readonly #db: IndexDatabase;
  readonly #id: number;
  readonly #source: SourceInfo;
  #chunk: PastMessage[] = [];
  #chunkLength = 0;

  /** Goes on from the last time if `canContinue` agrees, and otherwise starts again. */
  constructor(db: IndexDatabase, source: SourceInfo, canContinue: (state: State) => boolean) {
    this.#db = db;
    this.#source = source;
    const known = db.get<{ id: number; state: string }>(
      'SELECT id, state FROM sources JOIN cursors ON source = id WHERE harness = ? AND name = ?',
      source.harness,
      source.name,
    );
    const state = known && (JSON.parse(known.state) as State);
    if (known && state && canContinue(state)) {
      this.#id = known.id;
      this.state = state;
      return;
    }
    if (known) forgetSource(db, known.id);
    this.#id = db.write(
      'INSERT INTO sources (harness, host, name) VALUES (?, ?, ?)',
      source.harness,
      source.host,
      source.name,
    );
    this.state = { offset: 0, fingerprint: '', memo: {}, facts: {}, messages: 0, records: 0, damaged: 0 };
    this.save('');
  }

  /** Runs a harness's own code, and code that trusts its answer. If that throws, only the record at hand is lost. */
  guard<Result>(run: () => Result): Result | undefined {
    try {
      return run();
    } catch (error) {
      if ((error as NodeJS.ErrnoException | undefined)?.code === 'ERR_SQLITE_ERROR') throw error;
      this.state.failure ??= `Its history adapter failed: ${messageOf(error)}`;
      return undefined;
    }
  }

  addRecord(record: JsonObject | undefined): void {
    const { state } = this;
    if (!record) {
      state.damaged++;
      return;
    }
    state.records++;
    this.guard(() => this.#addEntry(this.#source.read(record, state.memo)));
  }

  #addEntry(entry: HistoryEntry | undefined): void {
    if (!entry) return;
    const { state } = this;
    state.memo = entry.memo ?? state.memo;
    const at = timeOf(entry.at);
    if (at) state.lastAt = Math.max(at, state.lastAt ?? 0);
    this.addFacts(entry.facts);
    if (state.facts.parent === undefined)
      for (const message of entry.messages ?? []) this.#addMessage(message, at);
    this.#addSpending(entry, at ?? state.lastAt ?? this.#source.modifiedAt);
  }

  addFacts(facts: ConversationFacts | undefined): void {
    for (const [name, value] of Object.entries(facts ?? {}))
      if (value) Object.assign(this.state.facts, { [name]: value });
  }

  /** A source is read again unless its stamp is the one saved here. */
  save(stamp: string): void {
    this.#flush();
    const { state } = this;
    const { id, parent, base, cwd, title, model, contextLimit, createdAt } = state.facts;
    const native = id !== undefined && SAFE_ID.test(id) ? id : null;
    const isFolder = cwd && isAbsolute(cwd) && cwd.length < MAX_PATH_LENGTH && !/\p{Cc}/u.test(cwd);
    this.#db.write(
      `UPDATE sources SET stamp = ?, native = ?, parent = ?, base = ?, cwd = ?, title = ?, model = ?, problem = ?,
        createdAt = ?, updatedAt = ?, messages = ?, context = ?, contextLimit = ? WHERE id = ?`,
      ...[stamp, native, parent ?? null, base ?? null, isFolder ? cwd : null],
      titleOf(title ?? '') || (state.firstPrompt ?? null),
      model ? titleOf(model) : null,
      this.#problem(native),
      timeOf(createdAt) ?? this.#source.createdAt,
      state.lastAt ?? this.#source.modifiedAt,
      ...[state.messages, state.context ?? null, contextLimit ?? null, this.#id],
    );
    this.#db.write('INSERT OR REPLACE INTO cursors VALUES (?, ?)', this.#id, JSON.stringify(state));
  }

  #problem(native: string | null): string | null {
    const { failure, facts, damaged, records } = this.state;
    const problems = [
      failure,
      facts.unknownVersion &&
        `It has the unknown format version ${facts.unknownVersion}, so parts may be missing.`,
      damaged > 0 && `Skipped ${damaged} damaged or oversized ${damaged === 1 ? 'line' : 'lines'}.`,
      native === null && records > 0 && 'It names no conversation in a way that Reins knows.',
    ];
    return (
      problems
        .flatMap((problem) => (problem ? plainLine(plainText(problem), MAX_LINE_LENGTH) : []))
        .join(' ') || null
    );
  }

  #addMessage({ role, text: raw }: HistoryMessage, at: number | undefined): void {
    const bounded = plainText(raw.length > MAX_MESSAGE_LENGTH ? `${raw.slice(0, MAX_MESSAGE_LENGTH)}…` : raw);
    const text = role === 'tool' ? plainLine(bounded, MAX_LINE_LENGTH) : bounded.trim();
    if (!text) return;
    if (role === 'user') this.state.firstPrompt ??= titleOf(text);
    this.#chunk.push({ role, text, at: at ?? null });
    this.#chunkLength += text.length;
    this.state.messages++;
    if (this.#chunkLength >= CHUNK_LENGTH) this.#flush();
  }

  #addSpending({ usage, runningCosts }: HistoryEntry, at: number): void {
    const keyOf = (text: string) =>
      Number.parseInt(hash('sha1', `${this.#source.harness} ${text}`).slice(0, 13), 16);
    for (const { series, model, total } of runningCosts ?? []) {
      const row = [this.#id, keyOf(`${series} ${model}`), at, titleOf(model), total];
      if (total > 0) this.#db.write('INSERT INTO runningCosts VALUES (?, ?, ?, ?, ?)', ...row);
    }
    if (!usage) return;
    const { input, output, cacheRead, cacheWrite } = usage.tokens;
    const counts = [input, output, cacheRead, cacheWrite];
    const isCount = (count: number) => Number.isInteger(count) && count >= 0 && count <= MAX_TOKENS_IN_CALL;
    if (!counts.every(isCount) || totalTokens(usage.tokens) === 0) return;
    this.state.context = totalTokens(usage.tokens);
    const { model } = this.state.facts;
    this.#db.write(
      'INSERT OR REPLACE INTO calls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)',
      ...[this.#id, keyOf(usage.key), at, model ? titleOf(model) : null, ...counts],
      usage.cost && usage.cost > 0 ? usage.cost : null,
    );
  }

  #flush(): void {
    const chunk = this.#chunk;
    if (chunk.length === 0) return;
    const id = this.#db.write(
      `INSERT INTO chunks VALUES ((coalesce((SELECT max(id) FROM chunks), 0) / ${SOURCE_IDS} + 1) * ${SOURCE_IDS} + ?1, ?1, ?2, ?3)`,
      this.#id,
      this.state.messages - chunk.length,
      JSON.stringify(chunk),
    );
    const words = chunk.map(({ text }) => spaceOut(text)).join('\n');
    this.#db.write('INSERT INTO words (rowid, text) VALUES (?, ?)', id, words);
    this.#chunk = [];
    this.#chunkLength = 0;
  }
}

export interface SourceInfo {
  harness: string;
  host: string | null;
  /** The file's path, and for a database also the conversation's id. */
  name: string;
  createdAt: number;
  modifiedAt: number;
  read(record: JsonObject, memo: JsonObject): HistoryEntry | undefined;
}

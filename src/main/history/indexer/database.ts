import { hash } from 'node:crypto';
import { closeSync, openSync, rmSync } from 'node:fs';
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';

/** A chunk's id is a serial number times this, plus its source's id, so that a search needs no join. */
export const SOURCE_IDS = 2 ** 22;
const BUSY_LIMIT_MS = 10_000;
const PAGE_BYTES = 16_384;
const CACHE_KIB = 6000;
/** New words gather in memory up to this size. Fewer, larger writes leave less to merge. */
const PENDING_WORDS_BYTES = 8_000_000;
const SEGMENTS_PER_MERGE = 12;
const DAMAGE_CODES = [11, 26];

const SCHEMA = `
  CREATE TABLE sources (
    id INTEGER PRIMARY KEY, harness TEXT NOT NULL, host TEXT, name TEXT NOT NULL, stamp TEXT NOT NULL DEFAULT '',
    native TEXT, parent TEXT, base TEXT, cwd TEXT, title TEXT, model TEXT, problem TEXT,
    createdAt INTEGER NOT NULL DEFAULT 0, updatedAt INTEGER NOT NULL DEFAULT 0,
    messages INTEGER NOT NULL DEFAULT 0, context INTEGER, contextLimit INTEGER,
    UNIQUE (harness, name)
  );
  CREATE INDEX sources_native ON sources (native);
  CREATE INDEX sources_parent ON sources (parent) WHERE parent IS NOT NULL;
  CREATE TABLE cursors (source INTEGER PRIMARY KEY, state TEXT NOT NULL);
  CREATE TABLE chunks (id INTEGER PRIMARY KEY, source INTEGER NOT NULL, first INTEGER NOT NULL, messages TEXT NOT NULL);
  CREATE INDEX chunks_source ON chunks (source, first);
  CREATE VIRTUAL TABLE words USING fts5 (
    text, content = '', contentless_delete = 1,
    tokenize = "unicode61 remove_diacritics 0 categories 'L* N* M*'"
  );
  INSERT INTO words (words, rank) VALUES ('hashsize', ${PENDING_WORDS_BYTES}), ('automerge', ${SEGMENTS_PER_MERGE});
  CREATE TABLE calls (
    source INTEGER, key INTEGER, at INTEGER NOT NULL, model TEXT,
    input INTEGER, output INTEGER, cacheRead INTEGER, cacheWrite INTEGER, cost REAL,
    PRIMARY KEY (source, key)
  ) WITHOUT ROWID;
  CREATE INDEX calls_key ON calls (key);
  CREATE TABLE runningCosts (source INTEGER NOT NULL, series INTEGER NOT NULL, at INTEGER NOT NULL, model TEXT, total REAL NOT NULL);
  CREATE INDEX runningCosts_series ON runningCosts (series);
  CREATE INDEX runningCosts_source ON runningCosts (source);

  -- A call that forks have copied belongs to the oldest conversation that holds it. A running cost counts for
  -- what it adds to the last total in its own conversation, or in an older one at the time of the fork.
  CREATE VIEW spending AS
    SELECT source, at, c.model, input, output, cacheRead, cacheWrite, cost
    FROM calls c JOIN sources s ON s.id = c.source
    WHERE NOT EXISTS (
      SELECT 1 FROM calls twin JOIN sources t ON t.id = twin.source
      WHERE twin.key = c.key AND twin.source <> c.source AND (t.createdAt, t.id) < (s.createdAt, s.id))
    UNION ALL
    SELECT source, at, r.model, NULL, NULL, NULL, NULL, nullif(max(0, total - coalesce((
      SELECT max(prior.total) FROM runningCosts prior JOIN sources t ON t.id = prior.source
      WHERE prior.series = r.series AND iif(prior.source = r.source, prior.rowid < r.rowid,
        (t.createdAt, t.id) < (s.createdAt, s.id) AND prior.at <= s.createdAt)), 0)), 0)
    FROM runningCosts r JOIN sources s ON s.id = r.source;
`;

export function isIndexDamage(error: unknown): boolean {
  return DAMAGE_CODES.includes(((error as { errcode?: number }).errcode ?? 0) & 0xff);
}

export function deleteIndex(path: string): void {
  for (const suffix of ['', '-wal', '-shm']) rmSync(path + suffix, { force: true });
}

/** Gives nothing if the file is damaged or from another release. */
function openIndex(path: string, version: number): DatabaseSync | undefined {
  // SQLite gives its other files the mode of this one.
  closeSync(openSync(path, 'a', 0o600));
  const db = new DatabaseSync(path, { timeout: BUSY_LIMIT_MS });
  try {
    db.exec(
      `PRAGMA page_size = ${PAGE_BYTES}; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -${CACHE_KIB}`,
    );
    const found = db.prepare('PRAGMA user_version').get()?.user_version;
    if (found === 0) db.exec(`BEGIN; ${SCHEMA}; PRAGMA user_version = ${version}; COMMIT`);
    if (found === 0 || found === version) return db;
  } catch (error) {
    if (!isIndexDamage(error)) throw error;
  }
  db.close();
  return undefined;
}

/** The index holds nothing that the transcripts do not, so it is rebuilt and never migrated or repaired. */
export class IndexDatabase {
  /** Goes up with every write. */
  revision = 0;
  readonly #db: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  constructor(path: string, release: string) {
    const version = Number.parseInt(hash('sha1', release + SCHEMA).slice(0, 7), 16) + 1;
    let db = openIndex(path, version);
    if (!db) {
      deleteIndex(path);
      db = openIndex(path, version);
    }
    if (!db) throw new Error(`The history index ${path} cannot be created.`);
    this.#db = db;
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#prepared(sql).get(...values) as Row | undefined;
  }

  /** Joins the open transaction, or begins one. Gives the id of an inserted row. */
  write(sql: string, ...values: SQLInputValue[]): number {
    this.revision++;
    if (!this.#db.isTransaction) this.#db.exec('BEGIN IMMEDIATE');
    const statement = this.#prepared(sql);
    // The search table's own rows can have ids beyond what a number holds, and `run` would then throw.
    statement.setReadBigInts(true);
    return Number(statement.run(...values).lastInsertRowid);
  }

  commit(): void {
    if (this.#db.isTransaction) this.#db.exec('COMMIT');
  }

  /** Drops what has not been committed. */
  close(): void {
    this.#db.close();
  }

  #prepared(sql: string): StatementSync {
    const statement = this.#statements.get(sql) ?? this.#db.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}

import type { DatabaseSync, SQLInputValue } from 'node:sqlite';
import type { Project } from '../../shared/model.ts';
import type { DataFolder } from '../system/data-folder.ts';
import { openDatabase } from './database.ts';
import { MIGRATIONS } from './migrations.ts';
import type { SessionRecord } from './records.ts';
import { saveSpareRecord } from './spare-records.ts';

/** Each write is a few rows in one transaction, so no crash can save a part of the state over the whole. */
export class Store {
  readonly #database: DatabaseSync;
  readonly #sessionsFolder: string;

  constructor({ database, sessions }: Pick<DataFolder, 'database' | 'sessions'>) {
    this.#sessionsFolder = sessions;
    this.#database = openDatabase(database);
  }

  projects(): Project[] {
    const rows = this.#database.prepare('SELECT * FROM projects ORDER BY rowid').all();
    return rows.map(({ id, name, host, path }) => ({
      id: String(id),
      name: String(name),
      host: String(host) || null,
      path: String(path),
    }));
  }

  saveProject({ id, name, host, path }: Project): void {
    this.#run(
      'INSERT INTO projects VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET name = excluded.name',
      id,
      name,
      host ?? '',
      path,
    );
  }

  removeProject(id: string): void {
    this.#run('DELETE FROM projects WHERE id = ?', id);
  }

  sessions(): SessionRecord[] {
    const rows = this.#database.prepare('SELECT record FROM sessions ORDER BY rowid').all();
    return rows.map(({ record }) => JSON.parse(String(record)) as SessionRecord);
  }

  /**
   * Every write survives a crash of Reins. One that is not `durable` may be undone by a power cut, and in
   * return does not hold up typing while the disk syncs.
   */
  saveSession(record: SessionRecord, durable: boolean): void {
    const sql =
      'INSERT INTO sessions VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET project_id = excluded.project_id, record = excluded.record';
    this.write(durable, sql, [record.id, record.projectId, JSON.stringify(record)]);
    if (!durable) return;
    const [project] = this.rows('SELECT * FROM projects WHERE id = ?', [record.projectId]);
    saveSpareRecord(this.#sessionsFolder, { format: MIGRATIONS.length, project: { ...project }, record });
  }

  removeSession(id: string): void {
    this.#run('DELETE FROM sessions WHERE id = ?', id);
  }

  preference(key: string): unknown {
    const row = this.#database.prepare('SELECT value FROM preferences WHERE key = ?').get(key);
    return row && JSON.parse(String(row.value));
  }

  savePreference(key: string, value: unknown, durable = false): void {
    this.write(durable, 'INSERT OR REPLACE INTO preferences VALUES (?, ?)', [key, JSON.stringify(value)]);
  }

  /** For a feature that keeps a table of its own, as is `write`. */
  rows(sql: string, values: SQLInputValue[] = []) {
    return this.#database.prepare(sql).all(...values);
  }

  /** Returns how many rows it changed. */
  write(durable: boolean, sql: string, values: SQLInputValue[]): number {
    if (!this.#database.isTransaction)
      this.#database.exec(`PRAGMA synchronous = ${durable ? 'FULL' : 'NORMAL'}`);
    return Number(this.#database.prepare(sql).run(...values).changes);
  }

  /** Makes the writes of `work` one durable write. */
  transaction<Result>(work: () => Result): Result {
    this.#database.exec('PRAGMA synchronous = FULL; BEGIN IMMEDIATE');
    try {
      const result = work();
      this.#database.exec('COMMIT');
      return result;
    } finally {
      if (this.#database.isTransaction) this.#database.exec('ROLLBACK');
    }
  }

  close(): void {
    this.#database.close();
  }

  #run(sql: string, ...values: string[]): void {
    this.write(true, sql, values);
  }
}

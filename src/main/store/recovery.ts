import { copyFileSync, existsSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { DatabaseSync, SQLOutputValue } from 'node:sqlite';
import type { DataFolder } from '../system/data-folder.ts';
import { checkDatabase, isDamage, openDatabase, readDatabase } from './database.ts';
import { spareRecords } from './spare-records.ts';

const SET_ASIDE = /^reins-damaged-.*\.db$/;
const JSON_COLUMNS = ['record', 'value', 'content', 'settled'];
const SIDE_FILES = ['-wal', '-shm'];

type Row = Record<string, SQLOutputValue>;

function isDamaged({ database: path, sessions }: DataFolder): boolean {
  // SQLite takes an emptied file for a new database.
  if (statSync(path).size === 0) return spareRecords(sessions).length > 0;
  try {
    using database = readDatabase(path);
    return database.prepare('PRAGMA quick_check(1)').get()?.quick_check !== 'ok';
  } catch (error) {
    if (isDamage(error)) return true;
    throw error;
  }
}

/** The rows before the first damaged page, and those after the last. */
function readableRows(path: string, table: string): Row[] {
  const [first = [], last = []] = ['ASC', 'DESC'].map((order) => {
    const rows: Row[] = [];
    try {
      using database = readDatabase(path);
      for (const row of database.prepare(`SELECT * FROM ${table} ORDER BY rowid ${order}`).iterate())
        rows.push(row);
    } catch {
      // The rest is what the damage took.
    }
    return rows;
  });
  return [...first, ...last.reverse()];
}

function insertIfSound(database: DatabaseSync, table: string, row: Row): void {
  const values = Object.values(row);
  try {
    for (const name of JSON_COLUMNS) if (name in row) JSON.parse(String(row[name]));
    database.prepare(`INSERT INTO ${table} VALUES (${values.map(() => '?').join()})`).run(...values);
  } catch (error) {
    // It is garbled, is there already, or belongs to a row that is lost. A full disk is none of those.
    if (!(error instanceof SyntaxError) && !/constraint|cannot store/.test(String(error))) throw error;
  }
}

function rebuild({ database: damaged, sessions }: DataFolder, path: string): void {
  const spares = spareRecords(sessions).sort((a, b) => a.record.createdAt - b.record.createdAt);
  const format = checkDatabase(damaged) || Math.max(0, ...spares.map((spare) => spare.format));
  using database = openDatabase(path, format);
  const spareRows: Record<string, Row[]> = {
    projects: spares.map(({ project }) => project),
    sessions: spares.map(({ record }) => ({
      id: record.id,
      projectId: record.projectId,
      record: JSON.stringify(record),
    })),
  };
  database.exec('BEGIN');
  // In the order of their making, which has each table after those that it refers to.
  for (const { name } of database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").all()) {
    const table = String(name);
    for (const row of [...readableRows(damaged, table), ...(spareRows[table] ?? [])])
      insertIfSound(database, table, row);
  }
  database.exec('COMMIT');
}

function replaceDamaged(data: DataFolder): void {
  const rebuilt = `${data.database}.rebuilt`;
  for (const suffix of ['', ...SIDE_FILES]) rmSync(rebuilt + suffix, { force: true });
  rebuild(data, rebuilt);
  const aside = join(data.root, `reins-damaged-${new Date().toISOString().replaceAll(':', '')}.db`);
  for (const suffix of ['', '-wal'])
    if (existsSync(data.database + suffix)) copyFileSync(data.database + suffix, aside + suffix);
  for (const suffix of SIDE_FILES) rmSync(data.database + suffix, { force: true });
  renameSync(rebuilt, data.database);
}

/**
 * Sets a damaged database aside, and puts one with all that could be saved in its place. It needs the host's lock.
 * Returns what to tell the user, for as long as such a file is there.
 */
export function recoverDatabase(data: DataFolder): string | null {
  if (existsSync(data.database) && isDamaged(data)) replaceDamaged(data);
  const aside = readdirSync(data.root).findLast((name) => SET_ASIDE.test(name));
  if (!aside) return null;
  return (
    `The database was damaged, and is set aside as ${join(data.root, aside)}. Reins has recovered what it could; ` +
    'queues, schedules and the inbox may have gaps. Move or delete that file to end this notice.'
  );
}

import { closeSync, existsSync, openSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import { MIGRATIONS } from './migrations.ts';

const BUSY_LIMIT_MS = 5000;
const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;

export const readDatabase = (path: string) =>
  new DatabaseSync(path, { readOnly: true, timeout: BUSY_LIMIT_MS });

/** As opposed to a fault that may pass, such as a full disk or a lock. */
export function isDamage(error: unknown): boolean {
  const { errcode = 0 } = error as { errcode?: number };
  return [SQLITE_CORRUPT, SQLITE_NOTADB].includes(errcode & 0xff);
}

/** Returns the format version, or 0 for none. Refuses a database that this release cannot read, and leaves it as it is. */
export function checkDatabase(path: string): number {
  if (!existsSync(path)) return 0;
  let version: number;
  try {
    using database = readDatabase(path);
    version = Number(database.prepare('PRAGMA user_version').get()?.user_version);
  } catch (error) {
    if (isDamage(error)) return 0;
    throw new ReinsError('refused', `${path} cannot be read: ${messageOf(error)}. Reins has not changed it.`);
  }
  if (version <= MIGRATIONS.length) return version;
  throw new ReinsError(
    'refused',
    `${path} was written by a newer release of Reins (format ${version}; this one reads up to ` +
      `${MIGRATIONS.length}). Update Reins to open it. Nothing has been changed.`,
  );
}

/** Opens it for writing, in the given format or a later one that it has. */
export function openDatabase(path: string, format = MIGRATIONS.length): DatabaseSync {
  const version = checkDatabase(path);
  // SQLite gives its side files the mode of the database.
  if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
  const database = new DatabaseSync(path, { timeout: BUSY_LIMIT_MS });
  database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
  for (const [index, migration] of MIGRATIONS.slice(0, format).entries()) {
    if (index >= version) database.exec(`BEGIN; ${migration}; PRAGMA user_version = ${index + 1}; COMMIT`);
  }
  return database;
}

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SQLOutputValue } from 'node:sqlite';
import type { SessionRecord } from './records.ts';

/* Each session's folder has a second copy of what it takes to find its process and resume its conversation. */

const FILE = 'record.json';

export interface SpareRecord {
  /** Of the database that it was copied from. */
  format: number;
  /** The row of `projects`. */
  project: Record<string, SQLOutputValue>;
  record: SessionRecord;
}

export function saveSpareRecord(sessionsFolder: string, spare: SpareRecord): void {
  const folder = join(sessionsFolder, spare.record.id);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, FILE), JSON.stringify(spare), { mode: 0o600 });
  } catch {
    // The write has emptied the file, so no older conversation is left in it to be resumed.
  }
}

export function spareRecords(sessionsFolder: string): SpareRecord[] {
  return readdirSync(sessionsFolder).flatMap((id) => {
    try {
      return JSON.parse(readFileSync(join(sessionsFolder, id, FILE), 'utf8')) as SpareRecord;
    } catch {
      return [];
    }
  });
}

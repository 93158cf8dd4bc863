import { closeSync, openSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import type { DatabaseSource, HistoryAdapter, JsonObject, LineSource } from '@reins/harness-sdk';
import { readSmallFile } from '../find-files.ts';
import type { IndexDatabase } from './database.ts';
import { blocksOf, decompressedBlocksOf, fingerprintOf, isCompressed, RecordSplitter } from './lines.ts';
import { type SourceInfo, SourceWriter } from './source-writer.ts';

/** How long to wait for a CLI that is writing to its database. Searches wait too. */
const BUSY_LIMIT_MS = 250;

export const openTheirs = (path: string) =>
  new DatabaseSync(path, { readOnly: true, timeout: BUSY_LIMIT_MS });

/** Called between steps, with the bytes read. It lets questions in, and has `save` run if it wants to commit. */
type Pause = (bytes: number, save: () => void) => Promise<void> | undefined;

/** One conversation as it is on disk now. */
export interface Source {
  name: string;
  /** Changes whenever the conversation does. */
  stamp: string;
  bytes: number;
  modifiedAt: number;
  index(db: IndexDatabase, pause: Pause): Promise<void>;
}

export interface Place {
  harness: string;
  host: string | null;
  adapter: HistoryAdapter;
  root: string;
  /** Below the root. */
  path: string;
  stats: Stats;
}

/** A fault in reading a CLI's file, as opposed to one in the index. */
export class UnreadableSource extends Error {}

function reading<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw new UnreadableSource((error as Error).message);
  }
}

function infoOf({ harness, host, adapter, stats }: Place, name: string): SourceInfo {
  const modifiedAt = Math.floor(stats.mtimeMs);
  const read: SourceInfo['read'] = (record, memo) => adapter.read(record, memo);
  return { harness, host, name, createdAt: stats.birthtimeMs || modifiedAt, modifiedAt, read };
}

export function fileSource(place: Place, { identify, beside, skip }: LineSource): Source {
  const { root, path, stats } = place;
  const name = join(root, path);
  const besidePath = beside && join(root, beside.path(path));
  const besideStamp = besidePath ? statSync(besidePath, { throwIfNoEntry: false })?.mtimeMs : '';
  const stamp = `${stats.ino} ${stats.size} ${stats.mtimeMs} ${besideStamp}`;
  const compressed = isCompressed(name);

  async function index(db: IndexDatabase, pause: Pause): Promise<void> {
    const file = reading(() => openSync(name, 'r'));
    try {
      const fingerprint = (offset: number) => `${stats.ino} ${reading(() => fingerprintOf(file, offset))}`;
      // A file that changed without growing was written anew, perhaps only in the middle.
      const writer = new SourceWriter(
        db,
        infoOf(place, name),
        (last) => !compressed && last.offset < stats.size && last.fingerprint === fingerprint(last.offset),
      );
      const splitter = new RecordSplitter(writer.state.offset, (record) => writer.addRecord(record), skip);
      const save = (savedStamp = '') => {
        writer.state.offset = splitter.offset;
        writer.state.fingerprint = fingerprint(splitter.offset);
        writer.save(savedStamp);
      };
      writer.addFacts(writer.guard(() => identify?.(path)));
      const besideText = besidePath && readSmallFile(besidePath);
      if (besideText) writer.addFacts(writer.guard(() => beside?.read(besideText)));

      try {
        for await (const block of compressed
          ? decompressedBlocksOf(name)
          : blocksOf(file, splitter.offset, stats.size)) {
          splitter.push(block);
          await pause(block.length, save);
        }
      } catch (error) {
        if (!(error instanceof Error && 'errno' in error)) throw error;
        save();
        throw new UnreadableSource(error.message);
      }
      splitter.end();
      save(stamp);
    } finally {
      closeSync(file);
    }
  }
  return { name, stamp, bytes: stats.size, modifiedAt: stats.mtimeMs, index };
}

export function databaseSources(
  place: Place,
  { list, records }: DatabaseSource,
  opened: DatabaseSync[],
): Source[] {
  const path = join(place.root, place.path);
  const theirs = openTheirs(path);
  opened.push(theirs);
  const queries = records.map((sql) => theirs.prepare(sql));
  const conversations = theirs.prepare(list).all();

  return conversations.map(({ id = null, stamp }) => {
    const name = `${path}#${id}`;
    async function index(db: IndexDatabase, pause: Pause): Promise<void> {
      const writer = new SourceWriter(db, infoOf(place, name), () => false);
      try {
        for (const query of queries) {
          const rows = reading(() => query.iterate({ id }));
          for (let row = reading(() => rows.next()); !row.done; row = reading(() => rows.next())) {
            writer.addRecord(row.value as JsonObject);
            await pause(0, () => writer.save(''));
          }
        }
      } catch (error) {
        if (error instanceof UnreadableSource) writer.save('');
        throw error;
      }
      writer.save(String(stamp));
    }
    const bytes = Math.ceil(place.stats.size / conversations.length);
    return { name, stamp: String(stamp), bytes, modifiedAt: place.stats.mtimeMs, index };
  });
}

import { closeSync, openSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { HarnessRegistration, HistoryAdapter } from '@reins/harness-sdk';
import { messageOf } from '../../../shared/errors.ts';
import type { HistoryProblems, IndexProgress } from '../../../shared/history-api.ts';
import { plainLine } from '../../status/plain-text.ts';
import { findFiles } from '../find-files.ts';
import type { Roots } from '../protocol.ts';
import type { IndexDatabase } from './database.ts';
import { blocksOf, RecordSplitter } from './lines.ts';
import { forgetSource, titleOf } from './source-writer.ts';
import { databaseSources, fileSource, type Source, UnreadableSource } from './sources.ts';

/** The longest that a question waits behind indexing, give or take one block or commit. */
const SLICE_MS = 10;
const PROGRESS_MS = 200;
const COMMIT_MS = 2000;
/** Larger transcripts are read last, so that they hold up no other. */
const LARGE_BYTES = 20_000_000;
const MAX_PROBLEMS = 20;
const MAX_PROBLEM_LENGTH = 600;

type Report = (problem: unknown, path?: string) => void;

/** One pass over a machine's transcripts, which brings the index up to date. Only one may run at a time. */
export class Refresh {
  readonly #db: IndexDatabase;
  readonly #host: string | null;
  readonly #onProgress: (progress: IndexProgress) => void;
  readonly #problems: string[] = [];
  readonly #opened: DatabaseSync[] = [];
  readonly #progress = { doneBytes: 0, totalBytes: 0 };
  readonly #last = { turn: performance.now(), progress: performance.now(), commit: performance.now() };

  constructor(db: IndexDatabase, host: string | null, onProgress: (progress: IndexProgress) => void) {
    this.#host = host;
    this.#db = db;
    this.#onProgress = onProgress;
  }

  async run(roster: readonly HarnessRegistration[], roots: Roots): Promise<HistoryProblems> {
    const harnesses = roster.flatMap(({ id, label, transcript }) => {
      const [adapter, root] = [transcript?.history, roots[id]];
      const report: Report = (problem, path = root) => {
        const where =
          this.#host === null ? `: ${path}` : ` on ${this.#host}: ${path?.replace(`${root}/`, '')}`;
        this.#problems.push(plainLine(`${label}${where}: ${messageOf(problem)}`, MAX_PROBLEM_LENGTH));
      };
      return adapter && root ? { id, adapter, root, report } : [];
    });
    try {
      const work: { source: Source; report: Report }[] = [];
      for (const { id, adapter, root, report } of harnesses)
        for (const source of await this.#changed(id, adapter, root, report)) work.push({ source, report });
      const large = ({ bytes }: Source) => (bytes > LARGE_BYTES ? bytes : 0);
      work.sort((a, b) => large(a.source) - large(b.source) || b.source.modifiedAt - a.source.modifiedAt);
      this.#progress.totalBytes = work.reduce((total, { source }) => total + source.bytes, 0);
      for (const { source, report } of work) await this.#index(source, report);
    } finally {
      for (const database of this.#opened) database.close();
    }

    for (const { id, adapter, root, report } of harnesses) {
      await this.#applyTitles(id, adapter, root, report);
      const sql =
        'SELECT name, problem FROM sources WHERE harness = ? AND host IS ? AND problem IS NOT NULL ORDER BY updatedAt DESC';
      for (const { name, problem } of this.#db.all<{ name: string; problem: string }>(sql, id, this.#host))
        report(problem, name);
    }
    this.#db.commit();
    return { problems: this.#problems.slice(0, MAX_PROBLEMS), problemCount: this.#problems.length };
  }

  /** Gives the sources that are new or changed, and forgets those that have gone. */
  async #changed(harness: string, adapter: HistoryAdapter, root: string, report: Report): Promise<Source[]> {
    const { source } = adapter;
    const problemsBefore = this.#problems.length;
    const found: Source[][] = [];
    for (const path of source.patterns.flatMap((pattern) => findFiles(root, pattern, report))) {
      try {
        const stats = statSync(join(root, path), { throwIfNoEntry: false });
        if (!stats?.isFile()) continue;
        const place = { harness, host: this.#host, adapter, root, path, stats };
        found.push(
          source.kind === 'lines'
            ? [fileSource(place, source)]
            : databaseSources(place, source, this.#opened),
        );
      } catch (error) {
        report(error, join(root, path));
      }
      await this.#pause();
    }

    const sql = 'SELECT id, name, stamp FROM sources WHERE harness = ? AND host IS ?';
    const rows = this.#db.all<{ id: number; name: string; stamp: string }>(sql, harness, this.#host);
    const unseen = new Map(rows.map((row) => [row.name, row]));
    const changed = found.flat().filter(({ name, stamp }) => {
      const known = unseen.get(name);
      unseen.delete(name);
      return known?.stamp !== stamp;
    });
    // What could not be looked at may well be there still.
    if (this.#problems.length > problemsBefore) return changed;
    for (const { id } of unseen.values()) {
      forgetSource(this.#db, id);
      await this.#pause();
    }
    return changed;
  }

  async #index(source: Source, report: Report): Promise<void> {
    const progress = this.#progress;
    const end = progress.doneBytes + source.bytes;
    try {
      await source.index(this.#db, (bytes, save) => {
        progress.doneBytes = Math.min(end, progress.doneBytes + bytes);
        return this.#pause(save);
      });
    } catch (error) {
      if (!(error instanceof UnreadableSource)) throw error;
      report(error, source.name);
    }
    progress.doneBytes = end;
  }

  async #applyTitles(
    harness: string,
    { titles }: HistoryAdapter,
    root: string,
    report: Report,
  ): Promise<void> {
    if (!titles) return;
    const path = join(root, titles.path);
    const latest = new Map<string, string>();
    const splitter = new RecordSplitter(0, (record) => {
      const { id, title } = (record && titles.read(record)) ?? {};
      if (id && title) latest.set(id, titleOf(title));
    });
    let file: number | undefined;
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats?.isFile()) return;
      file = openSync(path, 'r');
      for (const block of blocksOf(file, 0, stats.size)) {
        splitter.push(block);
        await nextTurn();
      }
    } catch (error) {
      report(error, path);
    } finally {
      if (file !== undefined) closeSync(file);
    }
    const sql =
      'UPDATE sources INDEXED BY sources_native SET title = ?1 WHERE native = ?2 AND harness = ?3 AND host IS ?4 AND title IS NOT ?1';
    for (const [id, title] of latest) this.#db.write(sql, title, id, harness, this.#host);
  }

  #pause(save?: () => void): Promise<void> | undefined {
    const last = this.#last;
    const now = performance.now();
    if (now - last.turn < SLICE_MS) return undefined;
    if (now - last.commit > COMMIT_MS) {
      save?.();
      this.#db.commit();
      last.commit = performance.now();
    }
    if (now - last.progress > PROGRESS_MS && this.#progress.totalBytes > 0) {
      this.#onProgress({ ...this.#progress });
      last.progress = now;
    }
    return nextTurn().then(() => {
      last.turn = performance.now();
    });
  }
}

import { dirname } from 'node:path';
import type { Place } from '../../shared/address.ts';
import { ReinsError } from '../../shared/errors.ts';
import { isInside } from '../projects/folders.ts';
import type { Store } from '../store/store.ts';
import { Signal } from '../system/signal.ts';
import type { WorktreeRecord } from './records.ts';

/** The worktrees that Reins has made, oldest first. */
export class WorktreeTable {
  readonly changed = new Signal();
  readonly #store: Store;
  readonly #records = new Map<string, WorktreeRecord>();
  /** Those that are being removed or restored, where nothing may start. */
  readonly moving = new Set<WorktreeRecord>();

  constructor(store: Store) {
    this.#store = store;
    for (const row of store.rows('SELECT record FROM worktrees ORDER BY rowid')) {
      const record: WorktreeRecord = JSON.parse(String(row.record));
      this.#records.set(record.id, record);
    }
  }

  /** Without the purged. */
  all(): WorktreeRecord[] {
    return [...this.#records.values()].filter(({ isPurged }) => !isPurged);
  }

  get(id: string): WorktreeRecord {
    const record = this.#records.get(id);
    if (record && !record.isPurged) return record;
    throw new ReinsError('not-found', `There is no worktree "${id}".`);
  }

  /** The one that holds a real path, or once did. */
  around({ host, path }: Place): WorktreeRecord | undefined {
    return this.#records.values().find((record) => record.host === host && isInside(record.root, path));
  }

  /** The folders that a project's worktrees are made in. */
  homesOf(projectId: string): string[] {
    const own = this.#records.values().filter((record) => record.projectId === projectId);
    return [...new Set(own.map(({ root }) => dirname(root)))];
  }

  /** Says what to do about a folder in a worktree that has been taken away. */
  requireUsable(place: Place): void {
    const record = this.around(place);
    if (!record) return;
    const { name, removal, isPurged } = record;
    if (this.moving.has(record))
      throw new ReinsError('refused', `The worktree "${name}" is being ${removal ? 'restored' : 'removed'}.`);
    if (!removal) return;
    const next = isPurged ? '' : ` To bring it back, use Worktrees or "reins worktree restore ${name}".`;
    throw new ReinsError('refused', `The worktree "${name}" has been removed.${next}`);
  }

  /** If it cannot be stored, nothing changes. */
  save(record: WorktreeRecord, change: Partial<WorktreeRecord> = {}): void {
    const sql =
      'INSERT INTO worktrees VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET record = excluded.record';
    this.#store.write(true, sql, [record.id, record.projectId, JSON.stringify({ ...record, ...change })]);
    this.#records.set(record.id, Object.assign(record, change));
    this.changed.emit();
  }

  /** For a project that has been removed, which takes its rows with it. */
  forget(projectId: string): void {
    for (const record of this.#records.values())
      if (record.projectId === projectId) this.#records.delete(record.id);
    this.changed.emit();
  }
}

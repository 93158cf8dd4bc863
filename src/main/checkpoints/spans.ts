import type { Step } from '../../shared/changes-api.ts';
import type { Store } from '../store/store.ts';
import { Signal } from '../system/signal.ts';
import type { Version } from './versions.ts';

/* These shapes are stored. Changing one takes a migration. */

/** A stretch of time in which a session changed its folder: a turn, or Reins putting files back for it. */
export interface Span extends Pick<Step, 'id' | 'kind' | 'turn' | 'words' | 'problem'> {
  sessionId: string;
  projectId: string;
  root: string;
  startedAt: number;
  endedAt: number | null;
  /** Checkpoints. When files are put back, `end` is stored first, as the intent. */
  start: string | null;
  end: string | null;
  /** The launch of a turn, and how many prompts that had had. */
  seen: { launch: string; count: number } | null;
  /** Reins was away at its start or end, so others' changes may be in it. */
  unwatched: boolean;
  /** Pairs of checkpoints between which someone else was at work too. */
  contested: [string, string][];
  undone: boolean;
}

export interface Review {
  /** The version that the user last kept, and a checkpoint that holds it. */
  kept: { version: Version; checkpoint: string } | null;
  /** The ids of the hunks that they have kept since. */
  hunks: string[];
}

export function stepOf({ id, kind, turn, words, problem, startedAt, endedAt, undone }: Span): Step {
  const open = kind === 'turn' ? 'running' : 'interrupted';
  return {
    id,
    kind,
    turn,
    words,
    problem,
    at: startedAt,
    state: undone ? 'undone' : endedAt === null ? open : 'done',
  };
}

/** The spans and reviews of every session. A session's are read when they are first needed. */
export class Spans {
  /** With a session's id. */
  readonly changed = new Signal<string>();
  readonly #store: Store;
  readonly #bySession = new Map<string, Span[]>();

  constructor(store: Store) {
    this.#store = store;
  }

  /** Oldest first. */
  of(sessionId: string): Span[] {
    const spans =
      this.#bySession.get(sessionId) ??
      this.#store
        .rows('SELECT record FROM spans WHERE session_id = ? ORDER BY rowid', [sessionId])
        .map(({ record }): Span => JSON.parse(String(record)));
    this.#bySession.set(sessionId, spans);
    return spans;
  }

  /** If it cannot be stored, nothing changes. Only the intent to put files back is worth a wait for the disk. */
  save(span: Span, change: Partial<Span> = {}): void {
    const next = { ...span, ...change };
    const spans = this.of(span.sessionId);
    const sql = 'INSERT INTO spans VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET record = excluded.record';
    this.#store.write(next.kind !== 'turn' && next.endedAt === null, sql, [
      next.id,
      next.sessionId,
      JSON.stringify(next),
    ]);
    Object.assign(span, change);
    if (!spans.includes(span)) spans.push(span);
    this.changed.emit(span.sessionId);
  }

  delete({ id, sessionId }: Span): void {
    this.#store.write(false, 'DELETE FROM spans WHERE id = ?', [id]);
    this.#bySession.set(
      sessionId,
      this.of(sessionId).filter((span) => span.id !== id),
    );
  }

  /** For a session that has been removed, which takes its rows with it. */
  forget(sessionId: string): void {
    this.#bySession.delete(sessionId);
  }

  reviewsOf(sessionId: string): Map<string, Review> {
    const rows = this.#store.rows('SELECT key, record FROM reviews WHERE session_id = ?', [sessionId]);
    return new Map(rows.map(({ key, record }) => [String(key), JSON.parse(String(record))]));
  }

  saveReviews(sessionId: string, reviews: readonly (readonly [string, Review])[]): void {
    this.#store.transaction(() => {
      for (const [key, review] of reviews)
        this.#store.write(true, 'INSERT OR REPLACE INTO reviews VALUES (?, ?, ?)', [
          sessionId,
          key,
          JSON.stringify(review),
        ]);
    });
    this.changed.emit(sessionId);
  }

  forgetReviews(sessionId: string): void {
    this.#store.write(false, 'DELETE FROM reviews WHERE session_id = ?', [sessionId]);
  }
}

import type { SessionChecks } from '../../shared/checks-api.ts';
import type { Session } from '../sessions/session.ts';
import type { Store } from '../store/store.ts';
import { Signal } from '../system/signal.ts';
import type { Spent } from './orchestrator.ts';

/* This shape is stored. Changing it takes a migration. */

export interface CheckRecord extends SessionChecks {
  /** The span of the turn that was last scanned, and by key how many findings were open as that began. */
  turn: string | null;
  carried: [key: string, count: number][];
  spent: Spent;
}

const EMPTY: CheckRecord = {
  ...{ open: [], fixed: [], fixedInAll: 0, failures: [], scannedAt: null },
  ...{ turn: null, carried: [], spent: { rounds: 0, tells: 0 } },
};

/** Each session's findings, read when they are first needed. */
export class CheckRecords {
  readonly changed = new Signal<Session>();
  readonly #store: Store;
  readonly #known = new WeakMap<Session, CheckRecord>();

  constructor(store: Store) {
    this.#store = store;
  }

  of(session: Session): CheckRecord {
    const known = this.#known.get(session);
    if (known) return known;
    const [row] = this.#store.rows('SELECT record FROM checks WHERE session_id = ?', [session.id]);
    const record: CheckRecord = row ? JSON.parse(String(row.record)) : EMPTY;
    this.#known.set(session, record);
    return record;
  }

  save(session: Session, change: Partial<CheckRecord>): void {
    const record = { ...this.of(session), ...change };
    this.#store.write(false, 'INSERT OR REPLACE INTO checks VALUES (?, ?)', [
      session.id,
      JSON.stringify(record),
    ]);
    this.#known.set(session, record);
    if (record.open.length !== session.view.findings)
      session.change(() => {
        session.record.findings = record.open.length;
      });
    this.changed.emit(session);
  }

  markTold(session: Session, told: readonly { id: string }[], more?: Partial<CheckRecord>): void {
    const ids = new Set(told.map(({ id }) => id));
    const open = this.of(session).open.map((each) => (ids.has(each.id) ? { ...each, told: true } : each));
    this.save(session, { ...more, open });
  }
}

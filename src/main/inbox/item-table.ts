import { isWaiting, KINDS } from '../../shared/inbox.ts';
import type { InboxCounts, InboxItem, InboxPage, InboxView } from '../../shared/inbox-api.ts';
import type { Store } from '../store/store.ts';

const SETTLED_KEPT_MS = 30 * 24 * 60 * 60 * 1000;
/** Of open reports, and again of settled items. */
export const MAX_KEPT = 10_000;

const WAITING = 0;
const NEWS = 1;
const SETTLED = 2;
const VIEWS = { open: `shelf <= ${NEWS}`, waiting: `shelf = ${WAITING}`, settled: `shelf = ${SETTLED}` };

/** The items in SQLite. `shelf` and `place` are their order in a list, so a page is one walk of an index. */
export class ItemTable {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  get(id: string): InboxItem | undefined {
    return this.#select('WHERE id = ?', id)[0];
  }

  withKey(sessionId: string, key: string): InboxItem | undefined {
    return this.#select('WHERE session_id = ? AND key = ?', sessionId, key)[0];
  }

  allOf(sessionId: string): InboxItem[] {
    return this.#select('WHERE session_id = ? ORDER BY rowid', sessionId);
  }

  /** Leaves out reports, the only kind of which a session can have thousands open. */
  pendingOf(sessionId: string): InboxItem[] {
    const clause = `WHERE session_id = ? AND kind != 'report' AND shelf < ${SETTLED} ORDER BY rowid`;
    return this.#select(`INDEXED BY inbox_pending ${clause}`, sessionId);
  }

  page(view: InboxView, limit: number, offset: number): InboxPage {
    const where = `WHERE ${VIEWS[view]}`;
    const items = this.#select(`${where} ORDER BY shelf, place LIMIT ? OFFSET ?`, limit, offset);
    return {
      items,
      total: Number(this.#store.rows(`SELECT count(*) AS total FROM inbox ${where}`)[0]?.total),
    };
  }

  counts(): InboxCounts {
    const unread = this.#store.rows(
      `SELECT session_id, count(*) AS count FROM inbox INDEXED BY inbox_unread
       WHERE shelf = ${NEWS} AND read = 0 GROUP BY session_id`,
    );
    const waits = this.#store.rows(`SELECT session_id FROM inbox WHERE ${VIEWS.waiting} ORDER BY place`);
    return {
      waiting: waits.length,
      sessionsWaiting: [...new Set(waits.map(({ session_id }) => String(session_id)))],
      news: unread.reduce((sum, { count }) => sum + Number(count), 0),
      sessionsWithNews: unread.map(({ session_id }) => String(session_id)),
    };
  }

  insert(item: InboxItem, key: string | null): void {
    const { id, sessionId, createdAt, content } = item;
    this.#store.write(isDurable(item), 'INSERT INTO inbox VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)', [
      ...[id, sessionId, key, content.kind, createdAt],
      ...changingColumns(item),
    ]);
  }

  update(item: InboxItem, durable = false): void {
    const sql = 'UPDATE inbox SET shelf = ?, place = ?, read = ?, settled = ?, content = ? WHERE id = ?';
    this.#store.write(durable, sql, [...changingColumns(item), item.id]);
  }

  delete(id: string): void {
    this.#store.write(false, 'DELETE FROM inbox WHERE id = ?', [id]);
  }

  markAllRead(): void {
    this.#store.write(false, 'UPDATE inbox SET read = 1 WHERE read = 0', []);
  }

  settleReadNews(settled: NonNullable<InboxItem['settled']>): void {
    const sql = `UPDATE inbox SET shelf = ${SETTLED}, place = ?, settled = ? WHERE shelf = ${NEWS} AND read = 1`;
    this.#store.write(false, sql, [-settled.at, JSON.stringify(settled)]);
  }

  /** A session's last turn and error stay, as the proof that they have been told. Returns whether any went. */
  prune(now: number): boolean {
    const beyond = (shelf: number) =>
      `SELECT rowid FROM inbox WHERE shelf = ${shelf} ORDER BY place LIMIT -1 OFFSET ${MAX_KEPT}`;
    const old = `SELECT rowid FROM inbox WHERE shelf = ${SETTLED} AND place > ?`;
    const sql = `DELETE FROM inbox WHERE kind NOT IN ('finished', 'error') AND rowid IN
      (${old} UNION ALL SELECT * FROM (${beyond(NEWS)}) UNION ALL SELECT * FROM (${beyond(SETTLED)}))`;
    return this.#store.write(false, sql, [SETTLED_KEPT_MS - now]) > 0;
  }

  #select(clause: string, ...values: (string | number)[]): InboxItem[] {
    return this.#store.rows(`SELECT * FROM inbox ${clause}`, values).map((row) => ({
      id: String(row.id),
      sessionId: String(row.session_id),
      createdAt: Number(row.created_at),
      content: JSON.parse(String(row.content)),
      read: row.read === 1,
      settled: JSON.parse(String(row.settled)),
    }));
  }
}

/** What a terminal shows can be derived again after a power cut, and is not worth a wait for the disk. */
function isDurable({ content }: InboxItem): boolean {
  return !KINDS[content.kind].inTerminal;
}

function changingColumns(item: InboxItem): (string | number)[] {
  const { createdAt, settled, read, content } = item;
  const order = settled
    ? [SETTLED, -settled.at]
    : isWaiting(item)
      ? [WAITING, createdAt]
      : [NEWS, -createdAt];
  return [...order, Number(read), JSON.stringify(settled), JSON.stringify(content)];
}

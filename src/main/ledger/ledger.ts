import { hash } from 'node:crypto';
import { ReinsError } from '../../shared/errors.ts';
import type { Store } from '../store/store.ts';
import { Signal } from '../system/signal.ts';
import { newId } from '../system/tokens.ts';
import { type Intent, isKind, type Key, type Kind, type Operation } from './operation.ts';

const SETTLED_KEPT_MS = 30 * 24 * 60 * 60 * 1000;
const MAX_UNKEYED_KEPT = 10_000;
const PRUNE_EVERY_MS = 60 * 60 * 1000;

type Change<Of extends Kind> = Partial<Pick<Operation<Of>, 'state' | 'note'>> & {
  detail?: Partial<Operation<Of>['detail']>;
};

const keyColumn = (kind: Kind, { scope, name }: Omit<Key, 'input'>) => JSON.stringify([kind, scope, name]);
const digestOf = ({ input }: Key) => hash('sha256', JSON.stringify(input, Object.keys(input).sort()));

/** The host's side effects. Each is committed as an intent, marked before it acts, and settled on evidence. */
export class Ledger {
  /** It comes after the change is over, so a listener may make another. */
  readonly changed = new Signal<Operation>();
  readonly #store: Store;
  /** Those not yet settled, oldest first, by session. `update` changes these very objects. */
  readonly #open = new Map<string, Operation[]>();
  #prunedAt = 0;

  constructor(store: Store) {
    this.#store = store;
    for (const operation of this.#select('settled_at IS NULL')) this.#hold(operation);
  }

  open<Of extends Kind>(sessionId: string, kind: Of): Operation<Of>[] {
    return this.#open.get(sessionId)?.filter(isKind(kind)) ?? [];
  }

  /** All that is kept of a session, oldest first. */
  of(sessionId: string): Operation[] {
    return this.#select('session_id = ?', sessionId);
  }

  /** The operation that a key stands for. With `input`, it throws if the key was first used for something else. */
  withKey<Of extends Kind>(kind: Of, key: Key | Omit<Key, 'input'>): Operation<Of> | undefined {
    const [row] = this.#store.rows('SELECT input, record FROM operations WHERE key = ?', [
      keyColumn(kind, key),
    ]);
    if (!row) return undefined;
    const stored: Operation<Of> = JSON.parse(String(row.record));
    if ('input' in key && row.input !== digestOf(key))
      throw new ReinsError(
        'invalid',
        `The key "${key.name}" was used for a different ${kind}, in session ${stored.sessionId}. Choose another key.`,
      );
    return this.open(stored.sessionId, kind).find(({ id }) => id === stored.id) ?? stored;
  }

  /** Commits intents, and whatever `alongside` writes, all or nothing and with one sync of the disk. */
  intend<Of extends Kind>(intents: readonly Intent<Of>[], alongside?: () => void): Operation<Of>[] {
    const now = Date.now();
    const operations = this.#store.transaction(() => {
      alongside?.();
      return intents.map(({ key, ...intent }) => {
        const times = { createdAt: now, actedAt: intent.state === 'acting' ? now : null, settledAt: null };
        const operation: Operation<Of> = { id: newId(), ...intent, note: null, ...times };
        this.#store.write(true, 'INSERT INTO operations VALUES (?, ?, ?, ?, ?, NULL, ?)', [
          operation.id,
          ...(intent.kind === 'worktree' ? [null, operation.sessionId] : [operation.sessionId, null]),
          ...(key ? [keyColumn(intent.kind, key), digestOf(key)] : [null, null]),
          JSON.stringify(operation),
        ]);
        return operation;
      });
    });
    for (const operation of operations) {
      this.#hold(operation);
      this.#announce(operation);
    }
    return operations;
  }

  /** If it cannot be stored, nothing changes. */
  update<Of extends Kind>(operation: Operation<Of>, { detail, ...change }: Change<Of>): void {
    const now = Date.now();
    const next = { ...operation, ...change, detail: { ...operation.detail, ...detail } };
    if (change.state === 'acting') next.actedAt = now;
    if (['done', 'failed', 'withdrawn'].includes(next.state)) next.settledAt = now;
    // A power cut that undoes an outcome only leaves a question, so that is not worth a wait for the disk.
    const durable = !['done', 'failed', 'unconfirmed'].includes(next.state);
    const sql = 'UPDATE operations SET settled_at = ?, record = ? WHERE id = ?';
    this.#store.write(durable, sql, [next.settledAt, JSON.stringify(next), next.id]);
    Object.assign(operation, next);
    this.#announce(operation);
    if (next.settledAt === null) return;
    const others = this.#open.get(next.sessionId)?.filter(({ id }) => id !== next.id) ?? [];
    if (others.length > 0) this.#open.set(next.sessionId, others);
    else this.forget(next.sessionId);
    this.#prune(now);
  }

  /** For a session that has been removed, which takes its rows with it. */
  forget(sessionId: string): void {
    this.#open.delete(sessionId);
  }

  #hold(operation: Operation): void {
    this.#open.set(operation.sessionId, [...(this.#open.get(operation.sessionId) ?? []), operation]);
  }

  #announce(operation: Operation): void {
    queueMicrotask(() => this.changed.emit(operation));
  }

  /** The key of a launch lasts as long as its session, which a repeat would otherwise double. */
  #prune(now: number): void {
    if (now - this.#prunedAt < PRUNE_EVERY_MS) return;
    this.#prunedAt = now;
    const sql = `DELETE FROM operations WHERE settled_at < ? AND (key IS NULL OR record ->> 'kind' != 'launch')
      OR rowid IN (SELECT rowid FROM operations WHERE settled_at IS NOT NULL AND key IS NULL
        ORDER BY settled_at DESC LIMIT -1 OFFSET ${MAX_UNKEYED_KEPT})`;
    this.#store.write(false, sql, [now - SETTLED_KEPT_MS]);
  }

  #select(where: string, ...values: string[]): Operation[] {
    const rows = this.#store.rows(`SELECT record FROM operations WHERE ${where} ORDER BY rowid`, values);
    return rows.map(({ record }) => JSON.parse(String(record)));
  }
}

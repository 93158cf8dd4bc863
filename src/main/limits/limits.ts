import type { Inbox } from '../inbox/inbox.ts';
import type { InputQueues } from '../input/input-queues.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionList } from '../sessions/session-list.ts';
import type { SettingsFile } from '../settings/settings-file.ts';
import type { LimitRecord } from '../store/records.ts';
import { CLOCK_CHECK_MS } from '../system/clock.ts';
import type { Log } from '../system/log.ts';
import { isOver } from './limit-record.ts';
import { readResetTime, zoneOf } from './reset-time.ts';

const CONTINUATION = 'The usage limit has reset. Continue where you left off.';
const CLOSED = { closed: true, planned: false };

const keyOf = ({ at }: LimitRecord) => `limit:${at}`;

interface LimitsParts {
  inbox: Inbox;
  inputs: InputQueues;
  sessions: SessionList;
  settings: SettingsFile;
  log: Log;
}

/** Dates each usage limit, tells the user of it, and sends the one continuation that they have asked for. */
export class Limits {
  readonly #parts: LimitsParts;
  readonly #limited = new Set<Session>();
  readonly #dating = new WeakSet<LimitRecord>();
  #clock: NodeJS.Timeout | undefined;

  constructor(parts: LimitsParts) {
    this.#parts = parts;
    const { inputs, sessions, settings } = parts;
    inputs.beforeTyping(({ record }, { detail: { origin } }) =>
      origin && 'limit' in origin && origin.limit !== record.launch.limit?.at
        ? 'The session had gone on already.'
        : undefined,
    );
    for (const session of sessions.all()) this.#limited.add(session);
    this.#followAll();
    settings.changed.on(() => this.#followAll());
    sessions.changed.on((session) => {
      if (session.view.limit || this.#limited.has(session)) queueMicrotask(() => this.#follow(session));
    });
    sessions.touched.on((session) => {
      const { limit } = session.record.launch;
      if (!limit) return;
      inputs.withdraw(session, { key: keyOf(limit) });
      if (!limit.closed) session.change(() => Object.assign(limit, CLOSED));
    });
  }

  /** Null follows the setting. Asking for it also brings back a continuation that typing has called off. */
  choose(session: Session, choice: boolean | null): void {
    const { record } = session;
    session.change(() => {
      record.continueAfterLimit = choice ?? undefined;
      if (choice && record.launch.limit) record.launch.limit.closed = false;
    });
    this.#follow(session);
  }

  close(): void {
    clearTimeout(this.#clock);
  }

  #followAll(): void {
    clearTimeout(this.#clock);
    this.#clock = undefined;
    for (const session of [...this.#limited]) {
      this.#follow(session);
      // Queued prompts wait for the reset too.
      if (session.view.queued > 0) session.refresh();
    }
  }

  #follow(session: Session): void {
    const { inbox, sessions, log } = this.#parts;
    const limit = session.isLive && sessions.has(session) ? session.record.launch.limit : undefined;
    if (limit) this.#limited.add(session);
    else this.#limited.delete(session);
    if (limit) this.#clock ??= setTimeout(() => this.#followAll(), CLOCK_CHECK_MS).unref();

    try {
      const item = limit?.resetsAt === undefined ? undefined : this.#post(session, limit);
      for (const { id } of inbox.openOf(session.id, 'limited', ...(limit ? (['error'] as const) : [])))
        if (id !== item) inbox.settle(id, 'expired', null, session.view.end?.message);
      if (limit && item) this.#continue(session, limit);
      else if (limit) void this.#date(session, limit);
    } catch (error) {
      log(`Following the usage limit of session ${session.id}`, error);
    }
  }

  /** If the machine does not answer, the next look at the clock tries again. */
  async #date(session: Session, limit: LimitRecord): Promise<void> {
    if (this.#dating.has(limit) || session.view.state === 'disconnected') return;
    this.#dating.add(limit);
    try {
      const resetsAt = await readResetTime(limit.resets ?? '', limit.at, () => zoneOf(session.machine));
      session.change(() => Object.assign(limit, { resetsAt }));
      this.#follow(session);
    } catch (error) {
      this.#parts.log(`Reading the reset time of session ${session.id}`, error);
    }
    this.#dating.delete(limit);
  }

  #post({ id }: Session, limit: LimitRecord): string {
    const { text, resetsAt = null } = limit;
    const { inbox } = this.#parts;
    const key = `${keyOf(limit)}:${resetsAt}`;
    // A report of work that is read after the failure's hook takes the limit away for a moment.
    const earlier = inbox.withKey(id, key);
    if (earlier?.settled?.outcome === 'expired') inbox.delete(earlier.id);
    return inbox.post(id, { kind: 'limited', text, resetsAt }, key).id;
  }

  #continue(session: Session, limit: LimitRecord): void {
    const { inputs, settings } = this.#parts;
    const { record, view } = session;
    // A CLI that refuses after the time that it names would be asked without end.
    const planned =
      (record.continueAfterLimit ?? settings.value.continueAfterLimit) &&
      !limit.closed &&
      !isOver(limit, limit.at) &&
      view.queued === 0;
    if (planned !== limit.planned) session.change(() => Object.assign(limit, { planned }));
    if (!planned || limit.byCli || view.state !== 'limited' || !isOver(limit, Date.now())) return;
    inputs.enqueue(session, CONTINUATION, { key: keyOf(limit), origin: { limit: limit.at } });
    session.change(() => Object.assign(limit, CLOSED));
  }
}

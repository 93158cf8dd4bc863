import type { ApprovalRequest, Decision } from '@reins/harness-sdk';
import { isDisconnection, messageOf, ReinsError } from '../../shared/errors.ts';
import { summaryOf } from '../../shared/inbox.ts';
import type { InboxItem, Settlement } from '../../shared/inbox-api.ts';
import { answerWaiter, reviewMomentOf, sweepWaiters } from '../callbacks/waiters.ts';
import type { Inbox } from '../inbox/inbox.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionList } from '../sessions/session-list.ts';
import type { HookEvent } from '../status/observer.ts';
import type { WaitingHook } from '../store/records.ts';
import type { Log } from '../system/log.ts';
import type { ViewHub } from '../views/view-hub.ts';
import { mayAnswer } from './keys.ts';

/** A CLI may kill a hook and tell nobody, so waiting hooks are looked for this often. */
const SWEEP_EVERY_MS = 5000;
/** How long a CLI gets to draw the dialog that goes with a request. */
const DIALOG_DUE_MS = 5000;

const MOVED = 'It has moved to the terminal.';
const WITHDRAWN = 'The agent no longer waits for an answer from the inbox.';

interface ApprovalParts {
  inbox: Inbox;
  sessions: SessionList;
  viewHub: ViewHub;
  log: Log;
}

const waitersOf = (session: Session) => (session.isLive && session.record.launch.hooks.waiting) || [];

function decisionIn(settled: Settlement | null | undefined): Decision | undefined {
  if (settled?.outcome === 'approved') return { approved: true };
  if (settled?.outcome !== 'denied') return undefined;
  return { approved: false, message: `The user denied this${settled.text ? `: ${settled.text}` : '.'}` };
}

/**
 * Binds each hook that waits for a decision to one inbox item. A decision goes to that process alone, which takes
 * one answer at most. In any doubt the hook is let go with none, and the CLI asks in its terminal.
 */
export class Approvals {
  readonly #inbox: Inbox;
  readonly #log: Log;
  /** Hooks whose answer is on its way. */
  readonly #answering = new Set<string>();
  /** Sessions that are being swept, and whether to do it again at once. */
  readonly #sweeping = new Map<Session, boolean>();

  constructor({ inbox, sessions, viewHub, log }: ApprovalParts) {
    this.#inbox = inbox;
    this.#log = log;
    sessions.heard.on(({ session, event }) => this.#hear(session, event));
    sessions.changed.on((session) => this.#sweep(session));
    inbox.onAnswer('approval', (item) => this.#answer(sessions.get(item.sessionId), item));
    inbox.lookedAt.on((id) => {
      for (const session of sessions.live()) if (session.id === id) this.#handOver(session);
    });
    viewHub.opened.on((session) => this.#handOver(session));
    viewHub.typing.on(({ session, data }) => {
      if (waitersOf(session).length === 0) return;
      // Nothing says which of several dialogs a key has answered, so none stays open here.
      if (mayAnswer(data)) for (const waiter of waitersOf(session)) this.#answeredInTerminal(waiter);
      this.#handOver(session);
    });

    setInterval(() => {
      for (const session of sessions.live()) this.#sweep(session);
    }, SWEEP_EVERY_MS).unref();
  }

  /** The session stores its record after this, and the same event may come again after a crash. */
  #hear(session: Session, heard: HookEvent): void {
    const { event, payload } = heard;
    const id = reviewMomentOf(session, heard) ? undefined : heard.waiter;
    const adapter = session.harness?.reply?.approval;
    const known = waitersOf(session);
    try {
      if (id === undefined) {
        const ran = known.length > 0 && adapter?.ran?.(event, payload);
        for (const waiter of known) {
          const shown = this.#itemOf(waiter)?.content;
          if (ran && shown?.kind === 'approval' && shown.text === ran.text) this.#answeredInTerminal(waiter);
        }
      } else if (!known.some((waiter) => waiter.id === id)) {
        const waiter = { id, at: Date.now(), item: null, hasDialog: false };
        session.record.launch.hooks.waiting = [...known, waiter];
        const request = event === adapter?.event && adapter.request(payload);
        if (request) this.#post(session, waiter, request);
      }
    } catch (error) {
      this.#log(`Leaving a request of session ${session.id} to its terminal`, error);
    }
    this.#sweep(session);
  }

  #post(session: Session, waiter: WaitingHook, { call, folder, hasDialog }: ApprovalRequest): void {
    const { cwd, launch } = session.record;
    const place = folder === undefined || folder === cwd ? null : `In ${folder}`;
    const description = [place, call.description].filter(Boolean).join('\n') || null;
    const content = { ...call, kind: 'approval', description } as const;
    const key = `${launch.id}/${waiter.id}`;
    const isWatched = this.#inbox.isLookedAt(session.id) && !this.#inbox.withKey(session.id, key);
    if (isWatched && !hasDialog) return;
    const { id: item } = this.#inbox.post(session.id, content, key);
    Object.assign(waiter, { item, hasDialog, summary: `approve ${summaryOf(content)}` });
  }

  async #answer(session: Session, item: InboxItem<'approval'>): Promise<void> {
    const waiter = waitersOf(session).find((each) => each.item === item.id);
    const decision = decisionIn(item.settled);
    const outOfReach = `${session.label} is out of reach, so your answer was not delivered. Answer again when it is back.`;
    if (session.view.state === 'disconnected') throw new ReinsError('disconnected', outOfReach);
    const taken =
      waiter &&
      decision &&
      (await this.#deliver(session, waiter, decision).catch((error) => {
        throw new ReinsError(
          isDisconnection(error) ? 'disconnected' : 'refused',
          `Your answer may not have been delivered. It is safe to answer again. ${messageOf(error)}`,
        );
      }));
    if (taken) return;
    const why = `Your answer was not delivered, because ${session.label} no longer waited for it. See its terminal.`;
    this.#inbox.settle(item.id, 'expired', null, why);
    throw new ReinsError('refused', why);
  }

  async #deliver(session: Session, waiter: WaitingHook, decision: Decision): Promise<boolean> {
    const answer = session.harness?.reply?.approval?.answer(decision);
    this.#answering.add(waiter.id);
    try {
      const taken = answer !== undefined && (await answerWaiter(session, waiter.id, JSON.stringify(answer)));
      this.#forget(session, [waiter]);
      return taken;
    } finally {
      this.#answering.delete(waiter.id);
    }
  }

  /** The user is at the terminal, so it must show what it has held back. */
  #handOver(session: Session): void {
    for (const { item, hasDialog } of waitersOf(session))
      if (item && !hasDialog) this.#inbox.settle(item, 'expired', null, MOVED);
    this.#sweep(session);
  }

  #answeredInTerminal({ item, hasDialog }: WaitingHook): void {
    if (item && hasDialog) this.#inbox.settle(item, 'answered', 'terminal');
  }

  /** Brings a session's hooks and items into step, whatever has happened to either, as through a restart. */
  #sweep(session: Session): void {
    if (waitersOf(session).length === 0) return;
    const isUnderWay = this.#sweeping.has(session);
    this.#sweeping.set(session, true);
    if (isUnderWay) return;
    // The session may be in the middle of a change.
    queueMicrotask(async () => {
      while (this.#sweeping.get(session)) {
        this.#sweeping.set(session, false);
        await this.#sweepOnce(session).catch((error) => {
          if (!isDisconnection(error)) this.#log(`Following the approvals of session ${session.id}`, error);
        });
      }
      this.#sweeping.delete(session);
    });
  }

  async #sweepOnce(session: Session): Promise<void> {
    const { state, since } = session.view;
    const waiters = waitersOf(session).filter(({ id }) => !this.#answering.has(id));
    if (waiters.length === 0 || state === 'disconnected') return;
    const open: WaitingHook[] = [];
    const over: WaitingHook[] = [];
    for (const waiter of waiters) {
      if (state !== 'needs-you' && Date.now() > Math.max(waiter.at, since) + DIALOG_DUE_MS)
        this.#answeredInTerminal(waiter);
      const item = this.#itemOf(waiter);
      const decision = decisionIn(item?.settled);
      // The host died with this answer in hand. Sending it again cannot make it count twice.
      if (decision) await this.#deliver(session, waiter, decision);
      else (item && !item.settled ? open : over).push(waiter);
    }

    if (over.some(({ hasDialog, item }) => item && !hasDialog))
      session.record.launch.hooks.handedOverAt = Date.now();
    const ids = (list: WaitingHook[]) => list.map(({ id }) => id);
    const alive = await sweepWaiters(session, ids(over), ids(open));
    const gone = open.filter(({ id }) => !alive.includes(id) && !this.#answering.has(id));
    for (const { item } of gone) if (item) this.#inbox.settle(item, 'expired', null, WITHDRAWN);
    this.#forget(session, [...over, ...gone]);
  }

  #itemOf({ item }: WaitingHook): InboxItem | undefined {
    return item === null ? undefined : this.#inbox.find(item);
  }

  #forget(session: Session, ended: WaitingHook[]): void {
    const left = waitersOf(session).filter(({ id }) => !ended.some((each) => each.id === id));
    if (left.length === waitersOf(session).length) return;
    session.change(() => {
      session.record.launch.hooks.waiting = left;
    });
  }
}

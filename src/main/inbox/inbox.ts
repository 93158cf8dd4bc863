import { ReinsError } from '../../shared/errors.ts';
import { type AnswerTo, describeSettlement, isWaiting, KINDS } from '../../shared/inbox.ts';
import type {
  Answer,
  ContentOf,
  InboxCounts,
  InboxEvents,
  InboxItem,
  InboxPage,
  ItemContent,
  ItemKind,
  Settlement,
} from '../../shared/inbox-api.ts';
import type { Store } from '../store/store.ts';
import { Signal } from '../system/signal.ts';
import { newId } from '../system/tokens.ts';
import { ItemTable } from './item-table.ts';

export const MAX_CONTENT_LENGTH = 500_000;
export const MAX_WAITING_PER_SESSION = 50;

const OUTCOMES = {
  approve: 'approved',
  deny: 'denied',
  reply: 'answered',
  resend: 'resent',
  drop: 'dropped',
} as const;

/**
 * Carries out an answer. The item is stored as settled first, so that no crash can repeat it. Throwing says
 * that nothing was done: the user sees the error and the item is open again, unless `settle` was called meanwhile.
 */
export type Responder<Kind extends ItemKind> = (item: InboxItem<Kind>, answer: AnswerTo<Kind>) => unknown;

type Place = NonNullable<Settlement['where']>;

/** Everything that needs the user or is news to them. Features post and settle items, and say how theirs are answered. */
export class Inbox {
  /** Once for each item, before `changed`. */
  readonly posted = new Signal<InboxItem>();
  readonly changed = new Signal<InboxItem>();
  /** Items were deleted, or many changed at once. */
  readonly stale = new Signal<InboxEvents['inboxStale']>();
  /** A session's terminal has come in front of the user. */
  readonly lookedAt = new Signal<string>();
  readonly #table: ItemTable;
  readonly #responders = new Map<ItemKind, (item: never, answer: never) => unknown>();
  readonly #askers = new Map<string, Responder<'approval'>>();
  /** Items whose responder is at work, with what `settle` has said of them since. */
  readonly #answering = new Map<string, Settlement | null>();
  readonly #viewers = new Map<object, { sessions: readonly string[]; inbox: boolean }>();
  #counts: InboxCounts | undefined;

  constructor(store: Store) {
    this.#table = new ItemTable(store);
  }

  get counts(): InboxCounts {
    this.#counts ??= this.#table.counts();
    return this.#counts;
  }

  onAnswer<Kind extends ItemKind>(kind: Kind, responder: Responder<Kind>): void {
    this.#responders.set(kind, responder);
  }

  /** Posting a session's `key` again gives the first item, open or settled. Nothing is cut: too much is refused. */
  post<Content extends ItemContent>(sessionId: string, content: Content, key?: string): InboxItem {
    const known = key === undefined ? undefined : this.withKey(sessionId, key);
    if (known) return known;
    if (JSON.stringify(content).length > MAX_CONTENT_LENGTH)
      throw new ReinsError('invalid', `An inbox item holds at most ${MAX_CONTENT_LENGTH} characters.`);
    const { waits, inTerminal } = KINDS[content.kind];
    const waiting = waits ? this.#table.pendingOf(sessionId).filter(isWaiting) : [];
    // A dialog is never refused, since nothing else would tell of it.
    if (content.kind !== 'dialog' && waiting.length >= MAX_WAITING_PER_SESSION)
      throw new ReinsError(
        'refused',
        `${MAX_WAITING_PER_SESSION} items of this session wait for an answer already.`,
      );

    const read = inTerminal && this.isLookedAt(sessionId);
    const item: InboxItem = { id: newId(), sessionId, createdAt: Date.now(), content, read, settled: null };
    this.#table.insert(item, key ?? null);
    const replaced = content.kind === 'approval' && waiting.find((each) => each.content.kind === 'dialog');
    if (replaced) this.delete(replaced.id);
    if (this.#table.prune(item.createdAt)) this.invalidate();
    this.#counts = undefined;
    this.posted.emit(item);
    this.changed.emit(item);
    return item;
  }

  /** Posts an approval whose answer goes to the caller alone. It expires if the caller gives up. */
  async ask(
    sessionId: string,
    content: ContentOf<'approval'>,
    abort: AbortSignal,
  ): Promise<AnswerTo<'approval'> | undefined> {
    if (abort.aborted) return undefined;
    const { id } = this.post(sessionId, content);
    const { promise, resolve } = Promise.withResolvers<AnswerTo<'approval'> | undefined>();
    const giveUp = () => resolve(undefined);
    this.#askers.set(id, (_, answer) => resolve(answer));
    abort.addEventListener('abort', giveUp);
    const answer = await promise;
    abort.removeEventListener('abort', giveUp);
    this.#askers.delete(id);
    if (!answer) this.settle(id, 'expired', null, 'Nothing waits for the answer any more.');
    return answer;
  }

  /** Whether `ask` waits for this item. */
  isAsked(id: string): boolean {
    return this.#askers.has(id);
  }

  /** For an item that was answered elsewhere, or can no longer be. Returns whether it was still open. */
  settle(
    id: string,
    outcome: Settlement['outcome'],
    where: Settlement['where'],
    text: string | null = null,
  ): boolean {
    const settled = { outcome, where, text, at: Date.now() };
    if (this.#answering.has(id)) this.#answering.set(id, settled);
    const item = this.#table.get(id);
    if (!item || item.settled) return false;
    this.#update({ ...item, read: true, settled });
    return true;
  }

  /** Not for an approval or a question, whose answer is bound to what the user was shown. */
  revise(id: string, content: ContentOf<'dialog' | 'error' | 'limited'>): void {
    this.#update({ ...this.get(id), content });
  }

  delete(id: string): void {
    this.#table.delete(id);
    this.invalidate(id);
  }

  find(id: string): InboxItem | undefined {
    return this.#table.get(id);
  }

  get(id: string): InboxItem {
    const item = this.find(id);
    if (!item) throw new ReinsError('not-found', `There is no item "${id}". "reins inbox" lists them.`);
    return item;
  }

  withKey(sessionId: string, key: string): InboxItem | undefined {
    return this.#table.withKey(sessionId, key);
  }

  /** All that is kept of a session, oldest first. */
  allOf(sessionId: string): InboxItem[] {
    return this.#table.allOf(sessionId);
  }

  /** A session's open items of these kinds, oldest first. */
  openOf<Kind extends Exclude<ItemKind, 'report'>>(sessionId: string, ...kinds: Kind[]): InboxItem<Kind>[] {
    const pending = this.#table.pendingOf(sessionId);
    return pending.filter((item): item is InboxItem & InboxItem<Kind> =>
      kinds.includes(item.content.kind as Kind),
    );
  }

  page(...query: Parameters<ItemTable['page']>): InboxPage {
    return this.#table.page(...query);
  }

  async answer(id: string, answer: Answer, where: Place): Promise<InboxItem> {
    const item = this.#open(id);
    requireFit(item.content, answer);
    const responder = this.#askers.get(id) ?? this.#responders.get(item.content.kind);
    if (!responder) throw new ReinsError('refused', "Answer this in the session's terminal.");
    const text = ('text' in answer && answer.text) || null;
    const settled = { outcome: OUTCOMES[answer.action], where, text, at: Date.now() };
    const answered = { ...item, read: true, settled };
    this.#update(answered, true);
    this.#answering.set(id, null);
    try {
      await responder(answered as never, answer as never);
      return answered;
    } catch (error) {
      if (this.#table.get(id)) this.#update({ ...answered, settled: this.#answering.get(id) ?? null });
      throw error;
    } finally {
      this.#answering.delete(id);
    }
  }

  dismiss(id: string | undefined, where: Place): void {
    if (id === undefined) {
      this.#table.settleReadNews({ outcome: 'dismissed', where, text: null, at: Date.now() });
      this.invalidate();
    } else if (KINDS[this.#open(id).content.kind].dismissible) this.settle(id, 'dismissed', where);
    else throw new ReinsError('refused', 'This item waits for an answer, so it cannot be dismissed.');
  }

  markRead(id: string | undefined): void {
    if (id === undefined) {
      this.#table.markAllRead();
      this.invalidate();
      return;
    }
    const item = this.get(id);
    if (!item.read) this.#update({ ...item, read: true });
  }

  /** Whether the user has the inbox or the board in front of them. */
  get isOnShow(): boolean {
    return [...this.#viewers.values()].some(({ inbox }) => inbox);
  }

  isLookedAt(sessionId: string): boolean {
    return [...this.#viewers.values()].some(({ sessions }) => sessions.includes(sessionId));
  }

  /** Says what one viewer has in front of the user. */
  look(viewer: object, sessions: readonly string[], inbox = false): void {
    const fresh = sessions.filter((id) => !this.isLookedAt(id));
    if (inbox || sessions.length > 0) this.#viewers.set(viewer, { sessions, inbox });
    else this.#viewers.delete(viewer);
    for (const sessionId of fresh) {
      for (const { id, content } of this.#table.pendingOf(sessionId))
        if (KINDS[content.kind].inTerminal) this.markRead(id);
      this.lookedAt.emit(sessionId);
    }
  }

  /** Also for when a session has been removed, which takes its items with it. */
  invalidate(replaced?: string): void {
    this.#counts = undefined;
    this.stale.emit({ replaced });
  }

  #open(id: string): InboxItem {
    const item = this.get(id);
    if (!item.settled) return item;
    throw new ReinsError('refused', `This item is already settled: ${describeSettlement(item.settled)}.`);
  }

  #update(item: InboxItem, durable = false): void {
    this.#table.update(item, durable);
    this.#counts = undefined;
    this.changed.emit(item);
  }
}

function requireFit(content: ItemContent, answer: Answer): void {
  const actions: readonly string[] = KINDS[content.kind].actions;
  if (actions.length === 0) throw new ReinsError('refused', "Only the session's terminal can answer this.");
  if (!actions.includes(answer.action))
    throw new ReinsError('invalid', `This item takes ${actions.join(' or ')}, not ${answer.action}.`);
  if (content.kind !== 'question' || content.freeText || answer.action !== 'reply') return;
  if (!content.choices.includes(answer.text))
    throw new ReinsError(
      'invalid',
      `The reply must be one of the question's ${content.choices.length} choices.`,
    );
}

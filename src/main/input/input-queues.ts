import { ReinsError } from '../../shared/errors.ts';
import type { Delivery } from '../../shared/model.ts';
import type { Prompt } from '../ledger/prompts.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionList } from '../sessions/session-list.ts';
import { followEvidence } from './evidence.ts';
import { InputQueue, type QueueParts, type SendOptions, type Veto } from './input-queue.ts';

/** One queue for each session that has input waiting: from a sender, a launch or an earlier host. */
export class InputQueues {
  readonly #queues = new WeakMap<Session, InputQueue>();
  readonly #tended = new WeakSet<Session>();
  readonly #vetoes: Veto[] = [];
  readonly #parts: QueueParts;

  constructor(sessions: SessionList, parts: QueueParts) {
    this.#parts = parts;
    for (const session of sessions.all()) this.#tend(session);
    sessions.changed.on((session) => this.#tend(session));
  }

  beforeTyping(veto: Veto): void {
    this.#vetoes.push(veto);
  }

  /** Commits a prompt and returns at once. */
  enqueue(session: Session, text: string, options: SendOptions = {}): Prompt {
    return this.of(session).add(text, options);
  }

  /** Resolves once the prompt is settled, or the queue stands still. */
  send(session: Session, text: string, asTyped: boolean, key?: string): Promise<Delivery> {
    return this.of(session).outcomeOf(this.enqueue(session, text, { asTyped, key }));
  }

  /** Returns whether the prompt was still waiting, and so will never be typed. */
  withdraw(session: Session, which: { id: string } | { key: string }): boolean {
    const { ledger } = this.#parts;
    const prompt =
      'id' in which
        ? session.prompts.find(({ id }) => id === which.id)
        : ledger.withKey('prompt', { scope: session.id, name: which.key });
    if (prompt?.state !== 'planned') return false;
    ledger.update(prompt, { state: 'withdrawn', note: 'It was cancelled.' });
    return true;
  }

  of(session: Session): InputQueue {
    const adapter = session.harness?.input;
    if (!adapter) throw new ReinsError('refused', `${session.label} takes input only in its terminal.`);
    const queue = this.#queues.get(session) ?? new InputQueue(session, adapter, this.#parts, this.#vetoes);
    this.#queues.set(session, queue);
    return queue;
  }

  #tend(session: Session): void {
    if (session.prompts.length === 0 || this.#tended.has(session)) return;
    this.#tended.add(session);
    const follow = () => {
      try {
        followEvidence(this.#parts.ledger, session);
      } catch (error) {
        this.#parts.log(`Settling the prompts of session ${session.id}`, error);
      }
    };
    session.updated.on(follow);
    queueMicrotask(follow);
    if (session.harness?.input) this.of(session);
  }
}

import { ReinsError } from '../../shared/errors.ts';
import type { Delivery } from '../../shared/model.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionList } from '../sessions/session-list.ts';
import type { Log } from '../system/log.ts';
import { InputQueue } from './input-queue.ts';

/** One queue for each session that has input waiting: from a sender, a launch or an earlier host. */
export class InputQueues {
  readonly #queues = new WeakMap<Session, InputQueue>();
  readonly #log: Log;

  constructor(sessions: SessionList, log: Log) {
    this.#log = log;
    const tend = (session: Session) => session.record.launch.queue.length > 0 && this.#queueOf(session);
    for (const session of sessions.live()) tend(session);
    sessions.changed.on(tend);
  }

  send(session: Session, text: string, asTyped: boolean): Promise<Delivery> {
    const queue = this.#queueOf(session);
    if (!queue) throw new ReinsError('refused', `${session.label} takes input only in its terminal.`);
    return queue.send(text, asTyped);
  }

  #queueOf(session: Session): InputQueue | undefined {
    const adapter = session.harness?.input;
    if (adapter && !this.#queues.has(session))
      this.#queues.set(session, new InputQueue(session, adapter, this.#log));
    return this.#queues.get(session);
  }
}

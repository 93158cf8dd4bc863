import { isDeepStrictEqual } from 'node:util';
import type { ContentOf } from '../../shared/inbox-api.ts';
import type { Inbox } from '../inbox/inbox.ts';
import type { InputQueues } from '../input/input-queues.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Prompt } from '../ledger/prompts.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionList } from '../sessions/session-list.ts';
import type { QuestionRecord } from '../store/records.ts';
import type { Log } from '../system/log.ts';
import { newId } from '../system/tokens.ts';
import { answerPrompt } from './prompts.ts';
import { HOLD_MS, type ToolCall } from './tool-call.ts';

const NOT_YET =
  'The user has not answered yet. The question stays in their inbox, and the answer will reach you as a new ' +
  'message. Do not ask again or guess: do what does not depend on it, and end your turn.';
const DISMISSED = 'The user dismissed the question. No answer will come.';

interface QuestionsParts {
  inbox: Inbox;
  inputs: InputQueues;
  ledger: Ledger;
  sessions: SessionList;
  log: Log;
}

/**
 * Takes agents' questions to the inbox, and each answer back by one way: as the result of the call while that
 * waits, or else as a prompt. A question stays in the session's record until its answer is on its way.
 */
export class Questions {
  readonly #parts: QuestionsParts;

  constructor(parts: QuestionsParts) {
    this.#parts = parts;
    const { inbox, sessions } = parts;
    // The stored item is what counts, so that an answer given just before a crash is found again.
    inbox.onAnswer('question', () => {});
    inbox.changed.on(({ sessionId, content, settled }) => {
      if (content.kind === 'question' && settled) this.#follow(sessions.get(sessionId));
    });
    // A full queue refuses an answer for a while.
    sessions.changed.on((session) => {
      if (session.record.questions?.length) queueMicrotask(() => this.#follow(session));
    });
    for (const session of sessions.all()) {
      for (const question of session.record.questions ?? []) this.#recover(session, question);
      this.#follow(session);
    }
  }

  async ask({ caller, abort, arrived }: ToolCall, content: ContentOf<'question'>): Promise<string> {
    const { inbox, log } = this.#parts;
    // A CLI may repeat a call that failed because the host was restarting.
    if (inbox.openOf(caller.id, 'question').some((item) => isDeepStrictEqual(item.content, content)))
      return NOT_YET;
    const question: QuestionRecord = { key: newId(), text: content.text, stage: 'held' };
    caller.change(() => {
      caller.record.questions = [...(caller.record.questions ?? []), question];
    });
    try {
      inbox.post(caller.id, content, question.key);
    } catch (error) {
      this.#forget(caller, question);
      throw error;
    }

    // A CLI that is interrupted may leave the connection open, and throw the result away.
    const { turns } = caller;
    const listens = () => caller.turns === turns && ['working', 'needs-you'].includes(caller.activity);
    const isOpen = () => caller.record.questions?.includes(question) && question.answer === undefined;
    await caller.updated.until(() => !isOpen() || !listens(), HOLD_MS, abort);
    if (question.answer === undefined || !listens() || abort.aborted) {
      this.#move(caller, question, 'open');
      return caller.record.questions?.includes(question) || question.answer ? NOT_YET : DISMISSED;
    }
    this.#move(caller, question, 'returned');
    arrived
      .then(
        (did) => (did ? this.#forget(caller, question) : this.#move(caller, question, 'open')),
        () => this.#recover(caller, question),
      )
      .catch((error) => log(`Returning an answer to session ${caller.id}`, error));
    return `The user answered: ${question.answer}`;
  }

  /** The call is lost. A result that may have got through is repeated only if the user says so. */
  #recover(session: Session, question: QuestionRecord): void {
    if (question.stage === 'held') this.#move(session, question, 'open');
    if (question.stage !== 'returned') return;
    const note = 'Reins was interrupted as it gave your answer to the agent.';
    this.#parts.ledger.update(this.#enqueue(session, question), { state: 'unconfirmed', note });
    this.#forget(session, question);
  }

  #follow(session: Session): void {
    const { inbox, sessions, log } = this.#parts;
    try {
      for (const question of sessions.has(session) ? (session.record.questions ?? []) : []) {
        if (question.answer === undefined) {
          const settled = inbox.withKey(session.id, question.key)?.settled;
          if (settled?.outcome === 'answered') this.#noteAnswer(session, question, settled.text ?? '');
          else if (settled !== null) this.#forget(session, question);
        }
        if (question.answer !== undefined && question.stage === 'open') {
          this.#enqueue(session, question);
          this.#forget(session, question);
        }
      }
    } catch (error) {
      log(`Following the questions of session ${session.id}`, error);
    }
  }

  #noteAnswer(session: Session, question: QuestionRecord, answer: string): void {
    session.change(() => {
      question.answer = answer;
      session.record.promptsGiven = 0;
    });
  }

  #enqueue(session: Session, { key, text, answer = '' }: QuestionRecord): Prompt {
    return this.#parts.inputs.enqueue(session, answerPrompt(text, answer), { key, whenResumed: true });
  }

  #move(session: Session, question: QuestionRecord, stage: QuestionRecord['stage']): void {
    if (!this.#parts.sessions.has(session)) return;
    session.change(() => Object.assign(question, { stage }));
    this.#follow(session);
  }

  #forget(session: Session, question: QuestionRecord): void {
    if (!this.#parts.sessions.has(session)) return;
    session.change(() => {
      session.record.questions = session.record.questions?.filter((each) => each !== question);
    });
  }
}

import type { ApiInput } from '../../shared/api.ts';
import { isDisconnection, messageOf, ReinsError } from '../../shared/errors.ts';
import { describeGoal, type Goal, isPursued } from '../../shared/goals.ts';
import type { Inbox } from '../inbox/inbox.ts';
import { asCode, reportOutcome } from '../inbox/reports.ts';
import { requireAgent } from '../inbox/session-items.ts';
import type { InputQueues } from '../input/input-queues.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { runProjectCommand, tailOf } from '../machines/project-command.ts';
import type { Lifecycle } from '../sessions/lifecycle.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionList } from '../sessions/session-list.ts';
import { CLOCK_CHECK_MS } from '../system/clock.ts';
import type { Log } from '../system/log.ts';
import { newId } from '../system/tokens.ts';
import {
  afterVerifying,
  deadlineOf,
  nextStep,
  promptOf,
  type Situation,
  type Standing,
} from './next-step.ts';

/** The command gets what is left of the goal's time, within these bounds. */
const VERIFY_MS = { least: 60_000, most: 30 * 60_000 };
/** A wait shorter than this is a dialog that was answered, or a link that came back. */
const LASTING_WAIT_MS = 3000;

interface Parts {
  inbox: Inbox;
  inputs: InputQueues;
  ledger: Ledger;
  lifecycle: Lifecycle;
  log: Log;
  sessions: SessionList;
}

const keyOf = ({ id, turns }: Goal) => `goal:${id}:${turns}`;

/** Prompts each session that has a goal until its command passes. A turn's prompt has a key, so no crash doubles it. */
export class Goals {
  readonly #parts: Parts;
  /** With the function that stops following it. */
  readonly #followed = new Map<Session, () => void>();
  readonly #verifying = new Set<string>();
  #isClosed = false;

  constructor(parts: Parts) {
    this.#parts = parts;
    for (const session of parts.sessions.all()) if (isPursued(session.record.goal)) this.#follow(session);
  }

  start(session: Session, { objective, verify, turns, minutes }: Omit<ApiInput<'goals.start'>, 'id'>): Goal {
    const { view, record, isLive } = requireAgent(session);
    if (!isLive) throw new ReinsError('refused', `"${view.title}" has ended. Resume it first.`);
    if (isPursued(record.goal))
      throw new ReinsError('refused', `"${view.title}" has a goal already. Cancel it first.`);
    const goal: Goal = {
      ...{ id: newId(), objective, verify, budget: { turns, minutes }, turns: 1, outcome: 'running' },
      ...{ note: null, failure: null, startedAt: Date.now(), endedAt: null },
    };
    session.change(() => Object.assign(record, { goal }));
    this.#follow(session);
    return goal;
  }

  cancel(session: Session): void {
    const { goal } = session.record;
    if (!isPursued(goal)) throw new ReinsError('refused', `"${session.view.title}" has no goal under way.`);
    this.#move(session, goal, { outcome: 'cancelled', note: 'You cancelled it.' });
  }

  async wait(session: Session, orWaiting: boolean, abort: AbortSignal): Promise<Goal> {
    const { record, updated } = session;
    const isWaiting = () => orWaiting && record.goal?.outcome === 'waiting';
    while (isPursued(record.goal) && !abort.aborted) {
      await updated.until(() => !isPursued(record.goal) || isWaiting(), undefined, abort);
      if (!(await updated.until(() => !isWaiting(), LASTING_WAIT_MS, abort))) break;
    }
    if (!record.goal) throw new ReinsError('not-found', `"${session.view.title}" has no goal.`);
    return record.goal;
  }

  close(): void {
    this.#isClosed = true;
    for (const stop of this.#followed.values()) stop();
  }

  #follow(session: Session): void {
    const step = () =>
      void this.#step(session).catch((error) => {
        if (!isDisconnection(error)) this.#parts.log(`Pursuing the goal of session ${session.id}`, error);
      });
    this.#followed.get(session)?.();
    const unsubscribe = session.updated.on(step);
    const clock = setInterval(step, CLOCK_CHECK_MS).unref();
    this.#followed.set(session, () => {
      unsubscribe();
      clearInterval(clock);
      this.#followed.delete(session);
    });
    queueMicrotask(step);
  }

  async #step(session: Session): Promise<void> {
    const { inputs, ledger, lifecycle, sessions } = this.#parts;
    const { goal } = session.record;
    if (!isPursued(goal) || !sessions.has(session)) return this.#followed.get(session)?.();
    if (this.#verifying.has(goal.id)) return;
    const key = keyOf(goal);
    let prompt = ledger.withKey('prompt', { scope: session.id, name: key });
    try {
      if (session.isLive)
        prompt ??= inputs.enqueue(session, promptOf(goal), { key, origin: { feature: 'goal' } });
    } catch (error) {
      return this.#move(session, goal, { outcome: 'failed', note: messageOf(error) });
    }
    const situation = (): Situation => {
      const { view, isDone, wasInterrupted } = session;
      return { ...view, prompt: prompt?.state ?? 'planned', isDone, wasInterrupted, now: Date.now() };
    };

    const next = nextStep(goal, situation());
    if (next !== 'verify') {
      this.#move(session, goal, next);
      // Nothing else ends a turn in every CLI, and the session can be resumed.
      if (next.outcome === 'out-of-budget' && session.view.state === 'working' && prompt?.state === 'done')
        await lifecycle.stop(session, `${session.label} was stopped: the time for its goal was up.`);
      return;
    }

    this.#verifying.add(goal.id);
    try {
      this.#move(session, goal, { outcome: 'running', note: 'Its command is running.' });
      const failure = await this.#verify(session, goal);
      const { goal: now } = session.record;
      if (!this.#isClosed && isPursued(now) && now.id === goal.id && sessions.has(session))
        this.#move(session, now, afterVerifying(now, failure, situation()));
    } finally {
      this.#verifying.delete(goal.id);
    }
  }

  /** Null if the command passes. */
  async #verify({ machine, record }: Session, goal: Goal): Promise<string | null> {
    const timeoutMs = Math.min(Math.max(deadlineOf(goal) - Date.now(), VERIFY_MS.least), VERIFY_MS.most);
    try {
      const options = { cwd: record.cwd, merged: true, timeoutMs };
      const { code, stdout, stderr } = await runProjectCommand(
        machine,
        ['/bin/sh', '-c', goal.verify],
        options,
      );
      return code === 0 ? null : `It exited with code ${code}.\n${tailOf(stdout) || tailOf(stderr)}`.trim();
    } catch (error) {
      if (isDisconnection(error)) throw error;
      return messageOf(error).replace(/^\S+/, 'It');
    }
  }

  #move(session: Session, goal: Goal, change: Partial<Goal> & Standing): void {
    const { inbox, inputs } = this.#parts;
    if (Object.entries(change).every(([key, value]) => goal[key as keyof Goal] === value)) return;
    const isOver = change.outcome !== 'running' && change.outcome !== 'waiting';
    const next = { ...goal, ...change, endedAt: isOver ? Date.now() : null };
    if (isOver) inputs.withdraw(session, { key: keyOf(goal) });
    if (isOver && next.outcome !== 'cancelled') {
      const text = [next.objective, next.note, asCode(`$ ${next.verify}\n${next.failure ?? ''}`.trim())].join(
        '\n\n',
      );
      reportOutcome(inbox, session.id, `goal:${goal.id}`, `Goal: ${describeGoal(next).toLowerCase()}`, text);
    }
    session.change(() => Object.assign(session.record, { goal: next }));
  }
}

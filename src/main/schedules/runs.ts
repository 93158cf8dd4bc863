import { isWider, narrower } from '@reins/harness-sdk';
import { messageOf } from '../../shared/errors.ts';
import type { CronPlan, Run } from '../../shared/schedules-api.ts';
import { nameFrom } from '../../shared/worktree-names.ts';
import type { HistoryReader } from '../history/index.ts';
import type { Inbox } from '../inbox/inbox.ts';
import { asCode, reportOutcome } from '../inbox/reports.ts';
import type { InputQueues } from '../input/input-queues.ts';
import { lastAnswer } from '../ledger/last-answer.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Lifecycle } from '../sessions/lifecycle.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionList } from '../sessions/session-list.ts';
import { plainLine } from '../status/plain-text.ts';
import type { ScheduleRecord, ScheduleTable } from './table.ts';

const MAX_NOTE_LENGTH = 300;
/** After this many failures in a row, a schedule pauses. */
const MAX_FAILURES = 3;

export interface RunParts {
  history: HistoryReader;
  inbox: Inbox;
  inputs: InputQueues;
  ledger: Ledger;
  lifecycle: Lifecycle;
  sessions: SessionList;
}

const keyOf = ({ id }: ScheduleRecord, { dueAt }: Run) => `schedule:${id}:${dueAt}`;

/** Takes a recorded run to its end. Its launch or prompt has a key in the ledger, so each step can be repeated. */
export class Runs {
  readonly #parts: RunParts;
  readonly #table: ScheduleTable;

  constructor(table: ScheduleTable, parts: RunParts) {
    this.#table = table;
    this.#parts = parts;
  }

  sessionNamed(id: string | null): Session | undefined {
    return this.#parts.sessions.all().find((session) => session.id === id);
  }

  /** Why a run cannot be made now, if it cannot. */
  obstacle({ plan, policy }: ScheduleRecord): string | undefined {
    if (plan.kind === 'cron') return undefined;
    const session = this.sessionNamed(plan.sessionId);
    if (!session?.isLive) return 'The session had ended.';
    const wider = [session.view.policy, session.record.policy].find((each) => isWider(each, policy));
    return wider && `The session's policy is "${wider}", and the loop was made under "${policy}".`;
  }

  async step(schedule: ScheduleRecord, run: Run): Promise<void> {
    const { inputs, ledger } = this.#parts;
    const { plan } = schedule;
    const key = keyOf(schedule, run);
    if (run.sessionId === null) {
      const sessionId = plan.kind === 'loop' ? plan.sessionId : await this.#launch(schedule, plan, key);
      this.#table.saveRun(schedule, { sessionId });
      return this.step(schedule, { ...run, sessionId });
    }
    const session = this.sessionNamed(run.sessionId);
    const fail = (why: string) => this.#end(schedule, run, session, 'failed', why);
    if (!session) return fail('Its session was removed.');
    if (session.view.end) {
      inputs.withdraw(session, { key });
      return fail(session.view.end.message);
    }
    let isTaken = session.prompts.length === 0;
    if (plan.kind === 'loop') {
      const prompt = ledger.withKey('prompt', { scope: session.id, name: key });
      if (prompt?.state === 'withdrawn')
        return this.#end(schedule, run, undefined, 'skipped', prompt.note ?? '');
      try {
        if (!prompt) inputs.enqueue(session, schedule.prompt, { key, origin: { feature: 'loop' } });
      } catch (error) {
        return fail(messageOf(error));
      }
      isTaken = prompt?.state === 'done';
    }
    if (!isTaken || !session.isDone) return;
    if (session.view.state === 'error') return fail(session.view.detail ?? 'The agent had an error.');
    const answer = await lastAnswer(session, this.#parts.history).catch(() => null);
    const text = answer?.source === 'screen' ? asCode(answer.text.trim()) : answer?.text;
    return this.#end(schedule, run, session, 'finished', text ?? 'It gave no answer.');
  }

  /** Gives the run's session. If it cannot start, that is one which says why. */
  async #launch(schedule: ScheduleRecord, plan: CronPlan, key: string): Promise<string> {
    const { ledger, lifecycle, sessions } = this.#parts;
    const { projectId: project, name, prompt } = schedule;
    const asked = {
      ...{ project, prompt, profile: plan.profile, persona: plan.persona ?? undefined },
      ...{ policy: plan.asked ?? undefined, sandbox: plan.sandbox ?? undefined },
      ...(plan.worktree && { worktree: nameFrom(name, 'scheduled'), newWorktree: true }),
    };
    let session: Session;
    try {
      // Whatever the user has narrowed since counts, and whatever has widened does not.
      const policy =
        schedule.runPolicy ?? narrower(schedule.policy, (await lifecycle.resolve(asked)).spec.policy);
      this.#table.saveRun(schedule, {}, { runPolicy: policy });
      session = await lifecycle.launch({ ...asked, policy, key });
    } catch (error) {
      const started = ledger.withKey('launch', { scope: '', name: key });
      session = started
        ? sessions.get(started.sessionId)
        : lifecycle.addEnded(
            { ...asked, policy: schedule.policy },
            { reason: 'failed', message: messageOf(error) },
          );
    }
    session.change(() => Object.assign(session.record.titles, { agent: name }));
    return session.id;
  }

  async #end(
    schedule: ScheduleRecord,
    run: Run,
    session: Session | undefined,
    outcome: Run['outcome'],
    text: string,
  ): Promise<void> {
    const { inbox, lifecycle } = this.#parts;
    const earlier = schedule.runs.filter((each) => each.outcome === 'failed' || each.outcome === 'finished');
    const failures = earlier.slice(0, MAX_FAILURES - 1).filter((each) => each.outcome === 'failed');
    const pauses = outcome === 'failed' && failures.length === MAX_FAILURES - 1;
    if (session) {
      // A loop keeps one report, or a night of it would bury everything else.
      const last =
        schedule.plan.kind === 'loop' && earlier[0] && inbox.withKey(session.id, keyOf(schedule, earlier[0]));
      if (last) inbox.delete(last.id);
      const title = `${schedule.name}: ${outcome}${pauses ? `, and paused after ${MAX_FAILURES} failures` : ''}`;
      reportOutcome(
        inbox,
        session.id,
        keyOf(schedule, run),
        title,
        outcome === 'failed' ? asCode(text) : text,
      );
    }
    const note = plainLine([run.note, text].filter(Boolean).join(' '), MAX_NOTE_LENGTH);
    this.#table.saveRun(
      schedule,
      { outcome, note, endedAt: Date.now() },
      { runPolicy: undefined, ...(pauses && { nextAt: null }) },
    );
    if (session?.isLive && schedule.plan.kind === 'cron' && !session.record.launch.steered)
      await lifecycle.stop(session, 'Its scheduled run is over.');
  }
}

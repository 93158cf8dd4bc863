import type { ReviewMoment } from '@reins/harness-sdk';
import type { CheckSetup } from '../../shared/checks-api.ts';
import { counted } from '../../shared/counted.ts';
import { isDisconnection } from '../../shared/errors.ts';
import {
  answerWaiter,
  askForReviews,
  holdWaiter,
  reviewMomentOf,
  sweepWaiters,
} from '../callbacks/waiters.ts';
import type { Inbox } from '../inbox/inbox.ts';
import { asCode } from '../inbox/reports.ts';
import { isShell } from '../inbox/session-items.ts';
import type { InputQueues } from '../input/input-queues.ts';
import type { Projects } from '../projects/projects.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionList } from '../sessions/session-list.ts';
import type { HookEvent } from '../status/observer.ts';
import type { Log } from '../system/log.ts';
import { Turns } from '../system/turns.ts';
import { decide, listFindings } from './orchestrator.ts';
import type { CheckRecords } from './records.ts';
import type { SessionScans } from './session-scans.ts';
import type { Setups } from './setups.ts';

const CHECKING = 'Running checks';
const ORIGIN = { feature: 'checks' } as const;

interface Parts {
  inbox: Inbox;
  inputs: InputQueues;
  log: Log;
  projects: Projects;
  records: CheckRecords;
  scans: SessionScans;
  sessions: SessionList;
  setups: Setups;
}

/** How one launch stands with the checks. */
interface Standing {
  /** As last read. It is `off` for a project with no checks. */
  mode: CheckSetup['mode'] | undefined;
  turns: number;
  /** It has worked since it last came to rest. */
  isDue: boolean;
  /** The end of this turn is, or will be, put to a hook that waits. Otherwise only a prompt can reach the agent. */
  stopsAtHook: boolean;
}

const speaks = (mode: Standing['mode']) => mode === 'feedback' || mode === 'block';

/** Scans after each edit and turn, and brings the orchestrator's verdict to the agent. No fault here holds one up. */
export class Feedback {
  readonly #parts: Parts;
  readonly #work = new Turns();
  readonly #tended = new WeakSet<Session>();
  readonly #standings = new WeakMap<object, Standing>();

  constructor(parts: Parts) {
    this.#parts = parts;
    const { inputs, projects, sessions, setups } = parts;
    for (const session of sessions.all()) this.#tend(session);
    sessions.changed.on((session) => this.#tend(session));
    sessions.heard.on(({ session, event }) => this.#hear(session, event));
    sessions.touched.on((session) => this.#renewRounds(session));
    inputs.beforeTyping((session, { detail: { origin } }) => {
      if (!origin || !('feature' in origin) || origin.feature !== 'checks')
        return void this.#renewRounds(session);
      return session.view.findings === 0 ? 'Its findings were fixed meanwhile.' : undefined;
    });
    for (const signal of [projects.changed, setups.chosen]) signal.on(() => void this.prepareAll());
  }

  /** Whether a running host must be there when the session next stops. */
  blocks(session: Session): boolean {
    return this.#standingOf(session).mode === 'block';
  }

  /** Tells a launch's hooks whether to wait for checks. It never rejects. */
  async prepare(session: Session): Promise<void> {
    if (isShell(session)) return;
    await this.#setupOf(session, true).catch((error) => this.#fault(session, error));
  }

  async prepareAll(): Promise<void> {
    await Promise.all(this.#parts.sessions.live().map((session) => this.prepare(session)));
  }

  #standingOf({ record: { launch }, turns }: Session): Standing {
    const standing = this.#standings.get(launch) ?? {
      mode: undefined,
      turns,
      isDue: false,
      stopsAtHook: false,
    };
    this.#standings.set(launch, standing);
    return standing;
  }

  async #setupOf(session: Session, insists: boolean): Promise<CheckSetup> {
    const { projects, setups } = this.#parts;
    const standing = this.#standingOf(session);
    const setup = await setups.of(projects.get(session.record.projectId));
    const before = standing.mode;
    standing.mode = setup.checkers.length > 0 ? setup.mode : 'off';
    const waits = speaks(standing.mode);
    if (session.isLive && session.record.launch.hasHooks && (waits !== speaks(before) || (waits && insists)))
      await askForReviews(session, waits);
    return { ...setup, mode: standing.mode };
  }

  #tend(session: Session): void {
    if (this.#tended.has(session) || isShell(session)) return;
    this.#tended.add(session);
    session.updated.on(() => this.#look(session));
  }

  #look(session: Session): void {
    if (!session.isLive || !session.facts || session.view.state === 'disconnected') return;
    const standing = this.#standingOf(session);
    const { turns, isResting, activity, harness, record, view } = session;
    const isNewTurn = turns > standing.turns && standing.mode !== undefined;
    standing.turns = turns;
    if (isNewTurn) {
      const hasHooks = record.launch.hasHooks && !view.limitedDetection;
      standing.stopsAtHook ||= hasHooks && harness?.reply?.review?.events.stop !== undefined;
    }
    if (isNewTurn || standing.mode === undefined) {
      // Until the settings are read, nothing is known to be checked.
      standing.mode ??= 'off';
      void this.prepare(session);
    }
    if (isNewTurn || (activity === 'working' && !isResting)) standing.isDue = true;
    if (!standing.isDue) return;
    session.holdTurn(speaks(standing.mode) ? CHECKING : undefined);
    if (!isResting) return;

    standing.isDue = false;
    const mayPrompt = !standing.stopsAtHook && !session.wasInterrupted;
    standing.stopsAtHook = false;
    void this.#review(session, 'stop', { mayPrompt }).then(
      () => standing.isDue || session.holdTurn(undefined),
    );
  }

  #hear(session: Session, event: HookEvent): void {
    const moment = reviewMomentOf(session, event);
    if (!moment) return;
    const { waiter, payload } = event;
    const standing = this.#standingOf(session);
    if (moment === 'stop') {
      standing.isDue = true;
      standing.stopsAtHook = waiter !== undefined;
    }
    const onlyReads = moment === 'edit' && session.harness?.reply?.review?.onlyReads?.(payload);
    if (waiter !== undefined) {
      if (onlyReads) sweepWaiters(session, [waiter], []).catch((error) => this.#fault(session, error));
      else void this.#review(session, moment, { waiter, mayPrompt: moment === 'stop' });
    } else if (moment === 'edit' && !onlyReads && standing.mode === 'observe')
      void this.#review(session, moment, { mayPrompt: false });
  }

  /** It never rejects, and always lets the hook go. */
  async #review(
    session: Session,
    moment: ReviewMoment,
    way: { waiter?: string; mayPrompt: boolean },
  ): Promise<void> {
    const { waiter } = way;
    if (waiter === undefined && this.#standingOf(session).mode === 'off') return;
    const stopHolding = waiter === undefined ? undefined : holdWaiter(session, waiter);
    const answered = await this.#work
      .take(session.id, () => this.#reviewNow(session, moment, way))
      .catch((error) => this.#fault(session, error));
    stopHolding?.();
    if (waiter !== undefined && !answered)
      await sweepWaiters(session, [waiter], []).catch((error) => this.#fault(session, error));
  }

  /** Returns whether the hook has been answered. */
  async #reviewNow(
    session: Session,
    moment: ReviewMoment,
    { waiter, mayPrompt }: { waiter?: string; mayPrompt: boolean },
  ) {
    const { inbox, inputs, records, scans } = this.#parts;
    const { launch } = session.record;
    const setup = await this.#setupOf(session, false);
    if (setup.mode === 'off') {
      // An earlier host may have asked the hooks to wait.
      if (waiter !== undefined) await askForReviews(session, false);
      return false;
    }
    await scans.update(session, setup.checkers, moment);
    if (!session.isLive || session.record.launch !== launch || (waiter === undefined && !mayPrompt))
      return false;

    const { open, failures, spent } = records.of(session);
    const certain = open.filter(({ checker }) => !failures.some((failure) => failure.checker === checker));
    const verdict = decide(setup, moment, certain, spent);
    if (verdict.action === 'pass') return false;
    if (verdict.action === 'give-up') {
      const title = `${counted(verdict.findings.length, 'finding')} left after ${counted(setup.rounds, 'round')}`;
      const markdown = `The agent was allowed to finish.\n\n${asCode(listFindings(verdict.findings))}`;
      inbox.post(session.id, { kind: 'report', title, markdown }, `checks-left:${records.of(session).turn}`);
      return false;
    }

    const answer = session.harness?.reply?.review?.answer(moment, verdict.text);
    const byHook = waiter !== undefined && (moment === 'edit' || verdict.action === 'hold');
    if (byHook) {
      // What its hook said as it was about to stop no longer holds.
      const said = launch.hooks.last;
      const going = { reading: { state: 'working' }, at: Date.now() } as const;
      if (moment === 'stop') Object.assign(launch.hooks, { last: going, answered: false });
      if (!(await answerWaiter(session, waiter, JSON.stringify(answer)))) {
        if (launch.hooks.last === going) session.change(() => Object.assign(launch.hooks, { last: said }));
        return false;
      }
    } else if (session.harness?.input) inputs.enqueue(session, verdict.text, { origin: ORIGIN });
    else return false;
    records.markTold(session, verdict.findings, { spent: verdict.spent });
    return byHook;
  }

  #renewRounds(session: Session): void {
    if (this.#standingOf(session).mode === 'off' || isShell(session)) return;
    const { records } = this.#parts;
    const { rounds, tells } = records.of(session).spent;
    if (rounds + tells > 0) records.save(session, { spent: { rounds: 0, tells: 0 } });
  }

  #fault(session: Session, error: unknown): undefined {
    if (!isDisconnection(error) && this.#parts.sessions.has(session))
      this.#parts.log(`Checking the changes of session ${session.id}`, error);
  }
}

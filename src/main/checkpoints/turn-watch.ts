import { messageOf } from '../../shared/errors.ts';
import { isShell } from '../inbox/session-items.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionList } from '../sessions/session-list.ts';
import { plainLine } from '../status/plain-text.ts';
import type { Log } from '../system/log.ts';
import { Turns } from '../system/turns.ts';
import type { Checkpoints } from './checkpoints.ts';
import type { Span } from './spans.ts';

const MAX_WORDS = 200;
/** An older checkpoint was taken for some other Enter, and the user may have edited files since. */
const BASELINE_FRESH_MS = 60_000;
/** A hook can tell of a prompt a moment before the CLI shows that it works. */
const REOPEN_WITHIN_MS = 3000;
const AT_REST = ['idle', 'error', 'limited', 'exited'];

/** Hooks count real prompts. Other evidence also counts such things as a compaction. */
function promptsOf({ record: { launch }, view, turns }: Session): number {
  return launch.hooks.prompts || (launch.hasHooks && !view.limitedDetection ? 0 : turns);
}

/**
 * Gives each turn its two checkpoints. Whatever could start a turn waits for `before`, so the first is complete
 * before the agent can edit, whichever CLI it is.
 */
export class TurnWatch {
  readonly #checkpoints: Checkpoints;
  readonly #sessions: SessionList;
  readonly #log: Log;
  readonly #work = new Turns();
  /** Sessions whose every change has been seen since the last look. */
  readonly #watched = new WeakSet<Session>();
  readonly #looked = new WeakMap<Session, string>();

  constructor(checkpoints: Checkpoints, sessions: SessionList, log: Log) {
    this.#checkpoints = checkpoints;
    this.#sessions = sessions;
    this.#log = log;
    const tend = (session: Session) => {
      if (this.#looked.has(session) || isShell(session)) return;
      this.#looked.set(session, '');
      session.updated.on(() => this.#look(session));
      queueMicrotask(() => this.#look(session));
    };
    for (const session of sessions.all()) tend(session);
    sessions.changed.on(tend);
  }

  /** Nothing if there is nothing to wait for. It never rejects: a turn with no checkpoint says why. */
  before(session: Session, prompt?: string): Promise<void> | undefined {
    const isMute = !session.harness?.observe;
    const isInTurn =
      this.#checkpoints.lastTurn(session)?.endedAt === null && !AT_REST.includes(session.activity);
    if (isShell(session) || (isInTurn && !isMute)) return undefined;
    this.#look(session);
    return this.#inTurn(session, async () => {
      const baseline = {
        ...(await this.#take(session)),
        at: Date.now(),
        prompt: prompt && plainLine(prompt, MAX_WORDS),
      };
      session.change(() => {
        session.record.launch.baseline = baseline;
      });
      // Its CLI shows nothing of its turns, so each line that is entered counts as one.
      if (isMute) await this.#begin(session, 0, true);
    });
  }

  /** A launch with no prompt need not wait, but its first turn is spared the folder's first checkpoint. */
  async beforeLaunch(session: Session, prompt: string | undefined): Promise<void> {
    if (isShell(session)) return;
    (await this.#checkpoints.folderOf(session)).forgetRules();
    if (prompt === undefined) void this.#take(session);
    else await this.before(session, prompt);
    this.#watched.add(session);
  }

  /** For a turn that the host itself runs in an ended session's name, and so knows the start and the end of. */
  async around<Result>(session: Session, prompt: string, work: () => Promise<Result>): Promise<Result> {
    let turn: Span | undefined;
    this.#look(session);
    await this.#inTurn(session, async () => {
      turn = await this.#begin(session, promptsOf(session), true);
      this.#checkpoints.spans.save(turn, { words: plainLine(prompt, MAX_WORDS) });
    });
    return work().finally(() => this.#inTurn(session, async () => turn && this.#end(session, turn, true)));
  }

  /** Resolves once the checkpoints for all that the session has been seen to do are taken. */
  settled(session: Session): Promise<void> {
    if (!isShell(session)) this.#look(session);
    return this.#inTurn(session, async () => {});
  }

  #look(session: Session): void {
    const { activity, view, isLive, facts, record } = session;
    if (view.state === 'disconnected') this.#watched.delete(session);
    if (view.state === 'disconnected' || (isLive && !facts)) return;
    const wasWatched = this.#watched.has(session);
    this.#watched.add(session);
    const count = promptsOf(session);
    const isAtRest = AT_REST.includes(activity);
    const look = `${record.launch.id} ${count} ${isAtRest} ${activity === 'working'}`;
    if (look === this.#looked.get(session)) return;
    this.#looked.set(session, look);
    const launch = record.launch.id;

    void this.#inTurn(session, async () => {
      const { spans } = this.#checkpoints;
      let turn = this.#checkpoints.lastTurn(session);
      const seen = turn?.seen?.launch === launch ? turn.seen.count : 0;
      if (count > seen && launch === record.launch.id) turn = await this.#begin(session, count, wasWatched);
      // A count from the screen starts again with each host.
      else if (turn && isLive && count < seen) spans.save(turn, { seen: { launch, count } });
      if (!turn) return;
      if (turn.endedAt === null) {
        if (isAtRest || turn.seen?.launch !== launch) await this.#end(session, turn, wasWatched);
      } else if (
        activity === 'working' &&
        !record.launch.baseline &&
        Date.now() < turn.endedAt + REOPEN_WITHIN_MS
      )
        spans.save(turn, { endedAt: null, end: null });
    });
  }

  async #begin(session: Session, count: number, wasWatched: boolean): Promise<Span> {
    const checkpoints = this.#checkpoints;
    const { id: launch, baseline, hooks } = session.record.launch;
    const last = checkpoints.lastTurn(session);
    const isFresh = baseline && Date.now() < baseline.at + BASELINE_FRESH_MS;
    // Of a turn that began unseen, all that is known is a time before it.
    const earlier = baseline?.commit ?? checkpoints.spansOf(session).at(-1)?.end;
    const { commit, problem } = isFresh
      ? baseline
      : !wasWatched && earlier
        ? { commit: earlier, problem: null }
        : await this.#take(session);
    if (last?.endedAt === null) this.#close(last, { commit, problem }, wasWatched);
    const span = checkpoints.draft(session, {
      ...{ kind: 'turn', turn: (last?.turn ?? 0) + 1, start: commit, problem, seen: { launch, count } },
      words: hooks.promptStart ?? (isFresh ? baseline.prompt : undefined) ?? '',
      startedAt: isFresh ? baseline.at : Date.now(),
      unwatched: !isFresh && !wasWatched,
    });
    checkpoints.spans.save(span);
    if (baseline) session.change(() => delete session.record.launch.baseline);
    return span;
  }

  async #end(session: Session, turn: Span, wasWatched: boolean): Promise<void> {
    const isHere = this.#checkpoints.spansOf(session).includes(turn);
    this.#close(turn, isHere ? await this.#take(session) : { commit: null, problem: null }, wasWatched);
    const { start, end } = turn;
    // The user is likely to look next. If it fails, it is reported then.
    if (start && end) void (await this.#checkpoints.folderOf(session)).describe(start, end).catch(() => {});
  }

  #close(
    turn: Span,
    { commit, problem }: { commit: string | null; problem: string | null },
    wasWatched: boolean,
  ): void {
    const overlaps = commit === null ? [] : this.#checkpoints.contest(turn, commit);
    this.#checkpoints.spans.save(turn, {
      ...{ end: commit, endedAt: Date.now(), problem: turn.problem ?? problem },
      ...{ unwatched: turn.unwatched || !wasWatched, contested: [...turn.contested, ...overlaps] },
    });
  }

  async #take(session: Session): Promise<{ commit: string | null; problem: string | null }> {
    try {
      return { commit: (await (await this.#checkpoints.folderOf(session)).now()).id, problem: null };
    } catch (error) {
      return { commit: null, problem: messageOf(error) };
    }
  }

  #inTurn(session: Session, work: () => Promise<void>): Promise<void> {
    return this.#work.take(session.id, work).catch((error) => {
      if (this.#sessions.has(session)) this.#log(`Recording a turn of session ${session.id}`, error);
    });
  }
}

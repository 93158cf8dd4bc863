import type { ReviewMoment } from '@reins/harness-sdk';
import type { CheckFailure, OpenFinding } from '../../shared/checks-api.ts';
import { isDisconnection, messageOf } from '../../shared/errors.ts';
import type { Checker } from '../../shared/settings.ts';
import type { Checkpoints } from '../checkpoints/checkpoints.ts';
import type { TurnWatch } from '../checkpoints/turn-watch.ts';
import type { Inbox } from '../inbox/inbox.ts';
import { asCode } from '../inbox/reports.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionList } from '../sessions/session-list.ts';
import { Turns } from '../system/turns.ts';
import { editsOf } from './edits.ts';
import { countByKey, follow } from './introduced.ts';
import type { CheckRecords } from './records.ts';
import type { Outcome } from './scanner.ts';
import { TurnScan } from './turn-scan.ts';

const MAX_FIXED_KEPT = 200;

interface Parts {
  checkpoints: Checkpoints;
  inbox: Inbox;
  records: CheckRecords;
  sessions: SessionList;
  turnWatch: TurnWatch;
}

interface Progress {
  turn: string;
  scan: TurnScan;
  /** By checker, the fingerprint of the files that it last ran on. One that has hung is not waited for again in this turn. */
  last: Map<string, string>;
}

/** Keeps each session's record of findings true to its folder. */
export class SessionScans {
  readonly #parts: Parts;
  readonly #turns = new Turns();
  readonly #progress = new WeakMap<Session, Progress>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Runs the checkers that are due and have not seen the files as they are now. `again` runs them all. */
  update(session: Session, checkers: readonly Checker[], moment: ReviewMoment | 'again'): Promise<void> {
    return this.#turns.take(session.id, async () => {
      const due = checkers.filter(({ when }) => moment !== 'edit' || when !== 'stop');
      if (moment === 'again') this.#progress.delete(session);
      const outcomes = await this.#scan(session, due).catch((error) => {
        if (isDisconnection(error)) throw error;
        return new Map(due.map(({ name }) => [name, { failure: messageOf(error), hung: false }]));
      });
      if (this.#parts.sessions.has(session)) this.#record(session, checkers, outcomes);
    });
  }

  async #scan(session: Session, checkers: readonly Checker[]): Promise<Map<string, Outcome>> {
    const { checkpoints, records, sessions, turnWatch } = this.#parts;
    const outcomes = new Map<string, Outcome>();
    await turnWatch.settled(session);
    const number = checkpoints.lastTurn(session)?.turn;
    if (!number || checkers.length === 0) return outcomes;
    const turn = checkpoints.turn(session, number);
    const folder = await checkpoints.folderOf(session);
    const edits = await editsOf(folder, turn.start, turn.end);
    const now = edits.fingerprint;

    const { open, ...record } = records.of(session);
    if (record.turn !== turn.id) records.save(session, { turn: turn.id, carried: [...countByKey(open)] });
    const known = this.#progress.get(session);
    const progress =
      known?.turn === turn.id
        ? known
        : { turn: turn.id, scan: new TurnScan(folder.vault, turn.start), last: new Map() };
    this.#progress.set(session, progress);

    const neighbours = sessions
      .live()
      .filter((other) => other !== session && other.view.findings > 0 && other.machine === session.machine)
      .filter((other) => checkpoints.rootOf(other) === turn.root);
    const carried = new Map(records.of(session).carried);
    const others = countByKey(neighbours.flatMap((other) => records.of(other).open));
    await Promise.all(
      checkers.map(async (checker) => {
        const name = JSON.stringify(checker);
        if ([now, 'hung'].includes(progress.last.get(name))) return;
        const own = open.filter((finding) => finding.checker === checker.name);
        const outcome = await progress.scan.run(checker, { edits, open: own, carried, others });
        progress.last.set(name, 'hung' in outcome && outcome.hung ? 'hung' : now);
        outcomes.set(checker.name, outcome);
      }),
    );
    return outcomes;
  }

  /** A checker that has failed keeps its findings, since nothing says that they are fixed. */
  #record(session: Session, checkers: readonly Checker[], outcomes: Map<string, Outcome>): void {
    const { inbox, records } = this.#parts;
    const before = records.of(session);
    if (outcomes.size === 0 && checkers.length > 0) return;
    const at = Date.now();
    let open: OpenFinding[] = [];
    let gone: OpenFinding[] = [];
    const failures: CheckFailure[] = [];
    for (const { name } of checkers) {
      const outcome = outcomes.get(name);
      const own = before.open.filter(({ checker }) => checker === name);
      const next = outcome && 'findings' in outcome ? follow(own, outcome.findings, at) : own;
      const ids = new Set(next.map(({ id }) => id));
      open = open.concat(next);
      gone = gone.concat(own.filter(({ id }) => !ids.has(id)));
      if (!outcome) failures.push(...before.failures.filter(({ checker }) => checker === name));
      else if ('failure' in outcome) failures.push({ checker: name, message: outcome.failure });
    }
    const fixed = gone.slice(0, MAX_FIXED_KEPT).map((finding) => ({ ...finding, fixedAt: at }));
    records.save(session, {
      ...{ open, failures, scannedAt: at, fixedInAll: before.fixedInAll + gone.length },
      fixed: [...fixed, ...before.fixed].slice(0, MAX_FIXED_KEPT),
    });
    for (const { checker, message } of failures) {
      const markdown = `The agent went on without it.\n\n${asCode(message)}`;
      const key = `check-failed:${session.record.launch.id}:${checker}`;
      inbox.post(
        session.id,
        { kind: 'report', title: `The check "${checker}" failed to run`, markdown },
        key,
      );
    }
  }
}

import { setTimeout as sleep } from 'node:timers/promises';
import { ReinsError } from '../../shared/errors.ts';
import type { TerminalExit, TerminalInfo } from '../keeper/protocol.ts';
import type { Keeper, KeeperPool } from '../keepers/keeper-pool.ts';
import { currentId } from '../status/conversation.ts';
import type { Log } from '../system/log.ts';
import { endProcesses } from '../system/process-tree.ts';
import { SESSION_ENV } from '../system/session-env.ts';
import { explainEnd } from './endings.ts';
import type { Session } from './session.ts';
import type { SessionList } from './session-list.ts';

/** Start-up waits this long for keepers. The sessions of a slower one show as disconnected meanwhile. */
const KEEPER_WAIT_MS = 3000;
const EXIT_REPORT_LIMIT_MS = 10_000;

/** Keeps the records true to the processes: it reconciles them with the keepers, and ends what must end. */
export class Supervisor {
  readonly #sessions: SessionList;
  readonly #keepers: KeeperPool;
  readonly #log: Log;
  /** Where each session was when it was last compared with the others. */
  readonly #compared = new WeakMap<Session, string>();

  constructor(sessions: SessionList, keepers: KeeperPool, log: Log) {
    this.#sessions = sessions;
    this.#keepers = keepers;
    this.#log = log;

    keepers.connected.on((rpc) => {
      rpc.on('facts', ({ id, facts }) => sessions.holding(id)?.observe(facts));
      rpc.on('exit', ({ id, exit }) => {
        const session = sessions.holding(id);
        if (session) this.#ended(session, exit);
      });
    });
    keepers.joined.on(({ keeper, terminals }) => this.#reconcile(keeper.name, keeper, terminals));
    keepers.lost.on((name) => this.#reconcile(name, undefined, []));
    sessions.changed.on((session) => queueMicrotask(() => this.#keepConversationToOne(session)));
  }

  async start(): Promise<void> {
    const expected = this.#sessions.live().map(({ record }) => record.launch.keeper);
    await Promise.race([this.#keepers.reconnect(expected), sleep(KEEPER_WAIT_MS, undefined, { ref: false })]);
  }

  /** Ends every process that the session has started, also those that outlived an earlier launch. */
  async stop(session: Session, message = `${session.label} was stopped.`): Promise<void> {
    const { launch } = session.record;
    if (session.isLive) {
      launch.phase = 'stopping';
      launch.end ??= { reason: 'stopped', message, unsent: [] };
      session.refresh();
    }
    const survivors = await endProcesses({
      marker: `${SESSION_ENV.session}=${session.id}`,
      root: (session.keeper && launch.pid) ?? undefined,
      spared: [process.pid, ...this.#keepers.pids()],
    });
    if (survivors.length > 0) {
      throw new ReinsError(
        'refused',
        `These processes of ${session.label} would not end: ${survivors.join(', ')}.`,
      );
    }
    await session.updated.until(() => !session.isLive, EXIT_REPORT_LIMIT_MS);
    this.#ended(session, undefined);
  }

  #reconcile(name: string, keeper: Keeper | undefined, terminals: TerminalInfo[]): void {
    for (const session of this.#sessions.live()) {
      const { launch } = session.record;
      if (launch.keeper !== name) continue;
      const wasStopping = launch.phase === 'stopping';
      const terminal = terminals.find(({ id }) => id === launch.id);
      if (keeper && terminal) session.adopt(keeper, terminal);
      else this.#ended(session, session.folder.exit());
      if (wasStopping) this.#stopLater(session);
    }
  }

  #ended(session: Session, exit: TerminalExit | undefined): void {
    const lastScreen = () => session.folder.savedTerminal()?.screenText ?? '';
    session.end(() => explainEnd(session.label, session.record.launch, exit, lastScreen), exit?.at);
  }

  #stopLater(session: Session, message?: string): void {
    const { id } = session.record.launch;
    session
      .inTurn(async () => (session.record.launch.id === id ? this.stop(session, message) : undefined))
      .catch((error) => this.#log(`Stopping session ${session.id}`, error));
  }

  /** Two processes in one conversation corrupt it, and a CLI's own `/resume` does not always prevent that. */
  #keepConversationToOne(session: Session): void {
    const id = currentId(session.record.conversation);
    const place = `${session.record.launch.phase} ${id}`;
    if (this.#compared.get(session) === place) return;
    this.#compared.set(session, place);
    if (id === null) return;
    const isInside = ({ record }: Session) =>
      record.launch.phase === 'running' &&
      record.harness === session.record.harness &&
      currentId(record.conversation) === id;
    const suspects = this.#sessions.live().filter(isInside);
    if (suspects.length < 2) return;

    // One of them may have left already, in an event that is still waiting.
    for (const suspect of suspects) suspect.refresh();
    const [first, ...later] = suspects
      .filter(isInside)
      .sort((a, b) => a.record.conversation.since - b.record.conversation.since);
    for (const rival of later) {
      this.#stopLater(
        rival,
        `${rival.label} was stopped: its conversation is open in "${first?.view.title}".`,
      );
    }
  }
}

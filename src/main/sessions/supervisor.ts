import { setTimeout as sleep } from 'node:timers/promises';
import { isDisconnection, messageOf, ReinsError } from '../../shared/errors.ts';
import type { TerminalExit, TerminalInfo } from '../keeper/protocol.ts';
import type { Keeper, KeeperPool } from '../keepers/keeper-pool.ts';
import { DEFAULT_SIZE } from '../launch/launcher.ts';
import { currentId } from '../status/conversation.ts';
import type { RemoteLaunch } from '../store/records.ts';
import type { Log } from '../system/log.ts';
import { IS_WINDOWS } from '../system/platform.ts';
import { endProcesses } from '../system/process-tree.ts';
import { SESSION_ENV } from '../system/session-env.ts';
import { remoteProcesses } from '../tmux/remote-processes.ts';
import type { RemoteSessions } from '../tmux/remote-sessions.ts';
import { explainEnd } from './endings.ts';
import type { Session } from './session.ts';
import type { SessionList } from './session-list.ts';

/** Start-up waits this long for keepers. The sessions of a slower one show as disconnected meanwhile. */
const KEEPER_WAIT_MS = 3000;
const EXIT_REPORT_LIMIT_MS = 10_000;

const markerOf = ({ id }: Session) => `${SESSION_ENV.session}=${id}`;

function outOfReach({ view }: Session, { host }: RemoteLaunch): ReinsError {
  return new ReinsError(
    'disconnected',
    `${host} is out of reach, so "${view.title}" may still be running. It will be stopped once Reins is connected again.`,
  );
}

/** Keeps the records true to the processes: it reconciles them with the keepers, and ends what must end. */
export class Supervisor {
  readonly #sessions: SessionList;
  readonly #keepers: KeeperPool;
  readonly #remotes: RemoteSessions;
  readonly #log: Log;
  /** Where each session was when it was last compared with the others. */
  readonly #compared = new WeakMap<Session, string>();

  constructor(sessions: SessionList, keepers: KeeperPool, remotes: RemoteSessions, log: Log) {
    this.#remotes = remotes;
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
    remotes.reconnected.on((waiting) => {
      for (const session of waiting) {
        session.lookAtBranch();
        if (session.record.launch.phase === 'stopping') this.#stopLater(session);
      }
    });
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
      launch.end ??= { reason: 'stopped', message };
      session.refresh();
    }
    const survivors = await this.#endProcesses(session);
    if (survivors.length > 0) {
      throw new ReinsError(
        'refused',
        `These processes of ${session.label} would not end: ${survivors.join(', ')}.`,
      );
    }
    if (await session.updated.until(() => !session.isLive, EXIT_REPORT_LIMIT_MS)) return;
    // A name may lead to several machines, so finding no process on a host proves less than its pane's end does.
    if (launch.remote) throw outOfReach(session, launch.remote);
    this.#ended(session, undefined);
  }

  /**
   * For a session that is about to be removed. If its host is out of reach, that is said first. Asked again, it
   * leaves the stop for the next connection.
   */
  async stopForGood(session: Session): Promise<void> {
    const { id, remote, phase } = session.record.launch;
    try {
      await this.stop(session);
    } catch (error) {
      if (!remote || !isDisconnection(error)) throw error;
      if (phase !== 'stopping')
        throw new ReinsError(
          'disconnected',
          `${messageOf(error)} Remove it again to take it off the list now.`,
        );
      this.#remotes.leftovers.add({ remote, marker: markerOf(session) });
      session.keeper?.rpc.notify('unfollow', { id });
      this.#ended(session, undefined);
    }
  }

  /** Resolves once nothing is left of the session's last launch on its host, and no stop is still owed there. */
  async clearHost({ record }: Session): Promise<void> {
    const { remote } = record.launch;
    if (!remote) return;
    this.#remotes.leftovers.add({ remote });
    await this.#remotes.leftovers.clear(remote.host);
  }

  /** Returns the pids that would not die. */
  async #endProcesses(session: Session): Promise<number[]> {
    const { id, remote, pid } = session.record.launch;
    if (IS_WINDOWS) {
      await session.keeper?.rpc.call('closeConsole', { id });
      return [];
    }
    const marker = markerOf(session);
    if (!remote) {
      const spared = [process.pid, ...this.#keepers.pids()];
      return endProcesses({ marker, root: (session.keeper && pid) ?? undefined, spared });
    }
    try {
      return await endProcesses({ marker, spared: [] }, remoteProcesses(session.machine, remote));
    } catch (error) {
      if (!isDisconnection(error)) throw error;
      if (session.isLive) throw outOfReach(session, remote);
      this.#remotes.leftovers.add({ remote, marker });
      return [];
    }
  }

  /** A program on a host outlives its keeper, so it is given another. */
  async #reattach(session: Session, remote: RemoteLaunch): Promise<void> {
    const { launch } = session.record;
    session.detach();
    const keeper = await this.#keepers.current();
    if (session.record.launch !== launch || !session.isLive) return;
    session.change(() => {
      launch.keeper = keeper.name;
    });
    const { cols, rows } = session.folder.savedTerminal() ?? DEFAULT_SIZE;
    const how = { size: { cols, rows }, isNew: false, reviveFrom: session.folder.savedTerminalPath() };
    session.adopt(keeper, await this.#remotes.follow(session, remote, keeper, how));
  }

  #reconcile(name: string, keeper: Keeper | undefined, terminals: TerminalInfo[]): void {
    for (const session of this.#sessions.live()) {
      const { launch } = session.record;
      if (launch.keeper !== name) continue;
      const wasStopping = launch.phase === 'stopping';
      const terminal = terminals.find(({ id }) => id === launch.id);
      if (keeper && terminal) session.adopt(keeper, terminal);
      else if (launch.remote && !session.folder.exit())
        this.#reattach(session, launch.remote).catch((error) =>
          this.#log(`Reattaching ${session.id}`, error),
        );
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

import { join } from 'node:path';
import { isDisconnection, messageOf } from '../../shared/errors.ts';
import type { TerminalSize } from '../../shared/terminal/stream.ts';
import type { HostCommands, TerminalInfo } from '../keeper/protocol.ts';
import type { Keeper, KeeperPool } from '../keepers/keeper-pool.ts';
import { hasConversations } from '../launch/choose-conversation.ts';
import type { Machines } from '../machines/machines.ts';
import type { RemoteMachine } from '../machines/remote-machine.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionList } from '../sessions/session-list.ts';
import { quote } from '../ssh/shell-text.ts';
import type { RemoteLaunch } from '../store/records.ts';
import type { Store } from '../store/store.ts';
import type { DataFolder } from '../system/data-folder.ts';
import type { Log } from '../system/log.ts';
import { Signal } from '../system/signal.ts';
import { newId } from '../system/tokens.ts';
import { Leftovers } from './leftovers.ts';
import { paneFile } from './scripts.ts';
import { ToolTunnels } from './tool-tunnels.ts';

const INSTALLATION_KEY = 'installation';
const TUNNEL_RETRY_MS = 30_000;
/** Output that has waited this many seconds for a slow link is dropped by tmux, and later read from the log. */
const PAUSE_AFTER_S = 2;

/**
 * tmux stops reading a pane while all its clients are behind, so a stalled link would freeze the agent. The
 * second client takes no output and is never behind. It ends with the shell, which holds its input open.
 */
const SIDE_SHELL = `exec 3>&1; PATH=/usr/bin:/bin:$PATH /bin/sh -s 4>&1 >&3 | "$@" >/dev/null 3>&-`;

export interface RemoteParts {
  data: DataFolder;
  keepers: KeeperPool;
  log: Log;
  machines: Machines;
  sessions: SessionList;
  store: Store;
}

/** Keeps the sessions on hosts attached, through every loss of a link or a keeper. */
export class RemoteSessions {
  /** With the live sessions of a host whose link has come up. */
  readonly reconnected = new Signal<Session[]>();
  readonly leftovers: Leftovers;
  readonly parts: RemoteParts;
  readonly #tunnels: ToolTunnels;
  readonly #holds = new Map<Session, () => void>();
  readonly #tunnelRetries = new Map<RemoteMachine, NodeJS.Timeout>();
  readonly #upHosts = new Set<string>();

  constructor(parts: RemoteParts) {
    const { data, keepers, log, machines, sessions, store } = parts;
    this.parts = parts;
    this.leftovers = new Leftovers(store, machines, log);
    this.#tunnels = new ToolTunnels(keepers, data.sockets);
    machines.changed.on((machine) => this.#linkChanged(machine));
    sessions.changed.on((session) => this.#holdLink(session));
    for (const session of sessions.live()) this.#holdLink(session);
  }

  /** Names this data folder's tmux server and files on every host, so that two computers never share them. */
  get installation(): string {
    const { store } = this.parts;
    if (!store.preference(INSTALLATION_KEY)) store.savePreference(INSTALLATION_KEY, newId(), true);
    return String(store.preference(INSTALLATION_KEY));
  }

  root(machine: RemoteMachine): string {
    return join(machine.home, '.local/state/reins', this.installation);
  }

  /** The port on the host that leads to the MCP server, or why there is none. */
  async openTunnel(machine: RemoteMachine): Promise<{ port: number } | { problem: string }> {
    const ports = this.#on(machine.host).map(({ record }) => record.launch.remote?.toolsPort);
    try {
      await machine.ready();
      return {
        port: await this.#tunnels.open(machine, this.root(machine), ports.find(Boolean) ?? undefined),
      };
    } catch (error) {
      if (isDisconnection(error)) throw error;
      return { problem: messageOf(error) };
    }
  }

  /** Has a keeper show the pane of a launch that may or may not be running. This never starts anything. */
  async follow(
    session: Session,
    remote: RemoteLaunch,
    keeper: Keeper,
    how: { size: TerminalSize; isNew: boolean; reviveFrom: string | undefined },
  ): Promise<TerminalInfo> {
    const { folder, harness, record } = session;
    const { id } = record.launch;
    const { isNew, ...terminal } = how;
    const runsJobs = harness !== undefined && !hasConversations(harness);
    return keeper.rpc.call('follow', {
      ...terminal,
      id,
      folder: folder.path,
      commands: await this.#commands(remote),
      pane: { script: quote(paneFile(remote)), spool: folder.spool(id), isNew, runsJobs },
    });
  }

  #on(host: string): Session[] {
    return this.parts.sessions.live().filter(({ record }) => record.launch.remote?.host === host);
  }

  async #commands({ host, tmux, server }: RemoteLaunch): Promise<HostCommands> {
    const { machines } = this.parts;
    // That is where `ssh` is found.
    await machines.local.login.settled();
    const { link } = machines.remote(host);
    const client = [
      'env',
      'TMUX_TMPDIR=',
      tmux,
      '-uN',
      '-L',
      server,
      '-C',
      'attach',
      '-E',
      '-t',
      '=reins',
      '-f',
    ];
    return {
      control: link.command([...client, `ignore-size,pause-after=${PAUSE_AFTER_S}`]),
      shell: link.command(['/bin/sh', '-c', SIDE_SHELL, 'sh', ...client, 'ignore-size,no-output']),
    };
  }

  /** A live session holds its host's link, and one that ends leaves its window and files to be cleared. */
  #holdLink(session: Session): void {
    const { remote } = session.record.launch;
    const letGo = this.#holds.get(session);
    if (!remote || session.isLive === (letGo !== undefined)) return;
    if (letGo) {
      letGo();
      this.#holds.delete(session);
      this.leftovers.add({ remote });
    } else this.#holds.set(session, this.parts.machines.remote(remote.host).link.hold());
  }

  #linkChanged(machine: RemoteMachine): void {
    const { host, link } = machine;
    if (link.isUp === this.#upHosts.has(host)) return;
    if (!link.isUp) {
      this.#upHosts.delete(host);
      this.#tunnels.forget(host);
      return;
    }
    this.#upHosts.add(host);
    const sessions = this.#on(host);
    for (const keeper of new Set(sessions.map(({ keeper }) => keeper))) keeper?.rpc.notify('reach', { host });
    this.leftovers.clearSoon(host);
    this.reconnected.emit(sessions);
    void this.#restoreTunnel(machine);
  }

  async #restoreTunnel(machine: RemoteMachine): Promise<void> {
    clearTimeout(this.#tunnelRetries.get(machine));
    const users = this.#on(machine.host).filter(({ record }) => record.launch.remote?.toolsPort);
    // If the link has gone, the next connection does this again.
    const tunnel = users.length > 0 && (await this.openTunnel(machine).catch(() => undefined));
    if (!tunnel) return;
    const problem = 'problem' in tunnel ? tunnel.problem : null;
    for (const session of users) {
      session.record.launch.toolsProblem = problem;
      session.refresh();
    }
    if (problem)
      this.#tunnelRetries.set(
        machine,
        setTimeout(() => this.#restoreTunnel(machine), TUNNEL_RETRY_MS).unref(),
      );
  }
}

import { join } from 'node:path';
import { version } from '../../package.json';
import type { ApiInput } from '../shared/api.ts';
import { Crew } from './agent-tools/crew.ts';
import { Questions } from './agent-tools/questions.ts';
import { createConfigHandlers } from './api/config-handlers.ts';
import { type Connect, connector } from './api/connection.ts';
import { listenForCommands } from './api/control-socket.ts';
import { Gate } from './api/gate.ts';
import { createHandlers, type Desktop } from './api/handlers.ts';
import { StateFeed } from './api/state-feed.ts';
import { Approvals } from './approvals/approvals.ts';
import { createAssistant } from './assistant/index.ts';
import { relayCallbacks } from './callbacks/endpoint.ts';
import { Catalog } from './catalog/catalog.ts';
import { Checkpoints } from './checkpoints/checkpoints.ts';
import { serveChanges } from './checkpoints/handlers.ts';
import { sweepRegularly } from './checkpoints/retention.ts';
import { TurnWatch } from './checkpoints/turn-watch.ts';
import { createChecks } from './checks/index.ts';
import { Accounts, keyVariablesIn } from './credentials/accounts.ts';
import { ConversationAccounts } from './credentials/conversation-accounts.ts';
import { Keychain } from './credentials/keychain.ts';
import { secretsIn } from './credentials/redact.ts';
import { Goals } from './goals/goals.ts';
import { createGoalHandlers } from './goals/handlers.ts';
import { HARNESS_REGISTRATIONS } from './harness/registry.ts';
import { createHistory } from './history/index.ts';
import { claimDataFolder } from './host/claim.ts';
import { HAND_OVER_NOTICE, handOver, needsHost } from './host/hand-over.ts';
import { openLog } from './host/log-file.ts';
import { Inbox } from './inbox/inbox.ts';
import { serveInbox } from './inbox/index.ts';
import { serveQueues } from './input/handlers.ts';
import { InputQueues } from './input/input-queues.ts';
import { KeeperPool } from './keepers/keeper-pool.ts';
import { Launcher } from './launch/launcher.ts';
import { createLedgerHandlers } from './ledger/handlers.ts';
import { Ledger } from './ledger/ledger.ts';
import { Limits } from './limits/limits.ts';
import { LocalMachine } from './machines/local-machine.ts';
import type { Machine } from './machines/machine.ts';
import { Machines } from './machines/machines.ts';
import { RemoteHosts } from './machines/remote-hosts.ts';
import { Mover } from './move/mover.ts';
import { Packs } from './packs/packs.ts';
import { Projects } from './projects/projects.ts';
import { Sandboxes } from './sandbox/sandboxes.ts';
import { Schedules } from './schedules/schedules.ts';
import { Lifecycle } from './sessions/lifecycle.ts';
import { SessionList } from './sessions/session-list.ts';
import { Supervisor } from './sessions/supervisor.ts';
import { Configuration } from './settings/configuration.ts';
import { SettingsFile } from './settings/settings-file.ts';
import { recoverDatabase } from './store/recovery.ts';
import { Store } from './store/store.ts';
import type { DataFolder } from './system/data-folder.ts';
import { outsideAnySession } from './system/session-env.ts';
import { createTerminalFileHandlers } from './terminal-files/handlers.ts';
import { RemoteSessions } from './tmux/remote-sessions.ts';
import { ViewHub } from './views/view-hub.ts';
import { WebAccess } from './web/web-access.ts';
import { createWorktreeHandlers } from './worktrees/handlers.ts';
import { WorktreeLaunches } from './worktrees/launches.ts';
import { Worktrees } from './worktrees/worktrees.ts';

export interface HostOptions {
  data: DataFolder;
  /** Whether a windowless host that is already running should make way. */
  takeOver: boolean;
  desktop?: Desktop;
  /** Ends the process, once the host has let go of everything. A notice is for the user. */
  exit(notice?: string): void;
}

export interface Host {
  gate: Gate;
  connect: Connect;
  feed: StateFeed;
  inbox: Inbox;
  sessions: SessionList;
  settings: SettingsFile;
  web: WebAccess;
  quit(stopAll: boolean): Promise<void>;
}

/** The composition root of the core, for the desktop app and `reins serve`. Returns nothing if another host stays. */
export async function startHost({ data, takeOver, desktop, exit }: HostOptions): Promise<Host | undefined> {
  const claim = await claimDataFolder(data, takeOver);
  if (!claim) return undefined;

  // Held to the very end, so that the next host finds this one's port free too.
  process.on('exit', claim.release);

  const { log, written } = openLog(join(data.root, 'host.log'), () => [
    ...keychain.seen,
    ...keyVariablesIn(settings.value).flatMap((name) => login.env[name] ?? []),
    ...[local, ...machines.remotes()].flatMap((machine) => secretsIn(machine.login.env)),
  ]);
  // One fault must not take the user's view of every session with it.
  process.on('uncaughtException', (error) => log('Uncaught', error));

  const damage = recoverDatabase(data);
  const store = new Store(data);
  const settings = new SettingsFile(data.settings, HARNESS_REGISTRATIONS);
  const local = new LocalMachine(outsideAnySession(process.env));
  const { login } = local;
  const machines = new Machines(local, data.sockets);
  const catalog = new Catalog(HARNESS_REGISTRATIONS, machines, store, version);
  const hosts = new RemoteHosts(machines, catalog);
  const projects = new Projects(store, machines);
  const keepers = new KeeperPool(data.sockets, join(import.meta.dirname, 'keeper.cjs'), version, store, log);
  const ledger = new Ledger(store);
  const sessions = new SessionList(store, ledger, catalog, machines, data.sessions, log);
  const remotes = new RemoteSessions({ data, keepers, log, machines, sessions, store });
  const supervisor = new Supervisor(sessions, keepers, remotes, log);
  const configuration = new Configuration(settings, machines, store, HARNESS_REGISTRATIONS);
  const keychain = new Keychain(outsideAnySession(process.env));
  const accounts = new Accounts(settings, keychain);
  const inUse = () => sessions.live().flatMap(({ record }) => record.launch.packs);
  const packs = new Packs({ folder: data.packs, store, local, inUse });
  const stateFolder = ({ host }: Machine) =>
    host === null ? data.root : remotes.root(machines.remote(host));
  const checkpointParts = { machines, projects, sessions, store, stateFolder };
  const checkpoints = new Checkpoints(checkpointParts);
  const turnWatch = new TurnWatch(checkpoints, sessions, log);
  sweepRegularly(checkpoints, checkpointParts, log);
  const sandboxes = new Sandboxes({
    ...{ data, local, projects, sessions, settings },
    roster: HARNESS_REGISTRATIONS,
    runner: join(import.meta.dirname, 'sandbox.cjs'),
  });
  const launcher = new Launcher({
    ...{ accounts, catalog, data, keepers, machines, packs, remotes, sandboxes, store },
    async beforeStart(session, prompt) {
      await Promise.all([turnWatch.beforeLaunch(session, prompt), checks.feedback.prepare(session)]);
    },
  });
  const conversationAccounts = new ConversationAccounts(store, sessions);
  const worktrees = new Worktrees({ configuration, ledger, machines, projects, sessions, supervisor });
  const worktreeLaunches = new WorktreeLaunches({ machines, projects, worktrees });
  const lifecycle = new Lifecycle({
    catalog,
    configuration,
    conversationAccounts,
    launcher,
    ledger,
    projects,
    sessions,
    supervisor,
    worktreeLaunches,
  });
  const inbox = new Inbox(store);
  const sources = {
    version,
    catalog,
    damage,
    hosts,
    inbox,
    login,
    machines,
    packs,
    projects,
    sessions,
    settings,
    worktrees,
  };
  const feed = new StateFeed(sources);
  const gate = new Gate();

  let leaving = false;
  const quit = async (stopAll: boolean) => {
    if (stopAll) await Promise.all(sessions.live().map((session) => lifecycle.stop(session)));
    if (leaving) return;
    leaving = true;
    commands.close();
    await finishToolCalls();
    const isNeeded = sessions.live().some((session) => needsHost(session) || checks.feedback.blocks(session));
    const handsOver = desktop !== undefined && !stopAll && (isNeeded || schedules.needsHost);
    for (const part of [limits, goals, schedules]) part.close();
    if (stopAll) await remotes.leftovers.clearAll();
    await keepers.close(stopAll);
    await machines.close(stopAll);
    history.close();
    sessions.close();
    settings.close();
    store.close();
    await written();
    if (handsOver) handOver(data);
    exit(handsOver ? HAND_OVER_NOTICE : undefined);
  };

  const history = createHistory({ ...sources, data, feed, lifecycle, log });
  const inputs = new InputQueues(sessions, {
    history: history.reader,
    ledger,
    log,
    beforeTurn: (session, prompt) => turnWatch.before(session, prompt),
  });
  const checks = createChecks({
    ...sources,
    checkpoints,
    configuration,
    feed,
    inputs,
    log,
    store,
    turnWatch,
  });
  const goals = new Goals({ inbox, inputs, ledger, lifecycle, log, sessions });
  const schedules = new Schedules({
    ...sources,
    feed,
    history: history.reader,
    inputs,
    ledger,
    lifecycle,
    log,
    store,
  });
  const limits = new Limits({ inbox, inputs, log, sessions, settings });
  const finishToolCalls = relayCallbacks({
    ...{ history: history.reader, inbox, keepers, log, sessions, version },
    crew: new Crew({ catalog, inputs, lifecycle, sessions, settings }),
    questions: new Questions({ inbox, inputs, ledger, log, sessions }),
  });
  const viewHub = new ViewHub(keepers, (session) => turnWatch.before(session));
  new Approvals({ inbox, sessions, viewHub, log });
  const parts = { ...sources, home: data.root, desktop, feed, inputs, keepers, lifecycle, store, viewHub };
  const web = new WebAccess({
    gate,
    connect: (...caller) => connect(...caller),
    changed: () => feed.broadcast('webChanged', null),
  });
  const mover = new Mover({
    ...checkpointParts,
    catalog,
    checkpoints,
    lifecycle,
    log,
    supervisor,
    turnWatch,
    worktreeLaunches,
    worktrees,
  });
  const handlers = {
    ...createHandlers({ ...parts, limits, turnWatch, quit }),
    ...serveChanges({ checkpoints, feed, projects, sessions, turnWatch }),
    'sessions.move': async (input: ApiInput<'sessions.move'>) => (await mover.move(input)).view,
    ...createAssistant({
      ...{ ...sources, accounts, configuration, feed, lifecycle, log, turnWatch },
      folder: join(data.root, 'assistant'),
      script: join(import.meta.dirname, 'assistant.mjs'),
    }),
    ...checks.handlers,
    ...createGoalHandlers(sessions, {
      goals,
      lifecycle,
      projects,
      worktrees,
      summaryOf: history.handlers['history.ofSession'],
    }),
    ...schedules.handlers,
    ...web.handlers,
    ...createConfigHandlers({ ...sources, accounts, configuration, keychain }),
    ...createTerminalFileHandlers(sources, machines, remotes.leftovers),
    ...history.handlers,
    ...hosts.handlers,
    ...createWorktreeHandlers({ lifecycle, projects, worktreeLaunches, worktrees }),
    ...serveQueues({ feed, inbox, inputs, ledger, log, sessions }),
    ...createLedgerHandlers(sessions, { accounts, history: history.reader, inbox, ledger, machines }),
    ...serveInbox({ inbox, inputs, sessions, log }),
  };
  const connect: Connect = connector(gate, handlers, log);

  void login.refresh();
  await supervisor.start();
  worktrees.start();
  schedules.start();
  const commands = await listenForCommands(data.hostSocket, connect);
  return { gate, connect, feed, inbox, sessions, settings, web, quit };
}

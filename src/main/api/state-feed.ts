import type { ApiEvents } from '../../shared/api.ts';
import type { HostState } from '../../shared/model.ts';
import type { Catalog } from '../catalog/catalog.ts';
import type { LoginEnvironment } from '../environment/login-environment.ts';
import type { Inbox } from '../inbox/inbox.ts';
import type { RemoteHosts } from '../machines/remote-hosts.ts';
import type { Packs } from '../packs/packs.ts';
import type { Projects } from '../projects/projects.ts';
import type { SessionList } from '../sessions/session-list.ts';
import type { SettingsFile } from '../settings/settings-file.ts';
import type { Worktrees } from '../worktrees/worktrees.ts';
import type { CallContext } from './connection.ts';

export interface StateSources {
  version: string;
  catalog: Catalog;
  damage: string | null;
  hosts: RemoteHosts;
  inbox: Inbox;
  login: LoginEnvironment;
  packs: Packs;
  projects: Projects;
  sessions: SessionList;
  settings: SettingsFile;
  worktrees: Worktrees;
}

/** The host's state as clients see it, and its changes. */
export class StateFeed {
  readonly #sources: StateSources;
  readonly #watchers = new Set<CallContext>();
  #forNextWindow: ApiEvents['command'] | undefined;

  constructor(sources: StateSources) {
    this.#sources = sources;
    const { catalog, hosts, inbox, login, packs, projects, sessions, settings } = sources;
    for (const { changed } of [catalog, hosts, login, packs, projects, settings]) {
      changed.on(() => this.broadcast('state', this.#allButSessions()));
    }
    projects.worktrees.changed.on(() => this.broadcast('state', { worktrees: sources.worktrees.views() }));
    sessions.changed.on(({ view }) => this.broadcast('session', view));
    sessions.removed.on(({ id }) => this.broadcast('sessionRemoved', { id }));
    inbox.changed.on((item) => this.broadcast('inboxItem', item));
    inbox.stale.on((change) => this.broadcast('inboxStale', change));
    for (const signal of [inbox.changed, inbox.stale])
      signal.on(() => this.broadcast('state', { inbox: inbox.counts }));
  }

  state(): HostState {
    return { ...this.#allButSessions(), sessions: this.#sources.sessions.all().map(({ view }) => view) };
  }

  watch(context: CallContext): HostState {
    if (!this.#watchers.has(context))
      context.closed.addEventListener('abort', () => this.#watchers.delete(context));
    this.#watchers.add(context);
    const waiting = this.#forNextWindow;
    if (waiting && context.caller === 'window') setImmediate(() => this.command(waiting));
    return this.state();
  }

  /** For the desktop window, which may still be opening. */
  command(command: ApiEvents['command']): void {
    const window = [...this.#watchers].find(({ caller }) => caller === 'window');
    window?.emit('command', command);
    this.#forNextWindow = window ? undefined : command;
  }

  #allButSessions(): Omit<HostState, 'sessions'> {
    const { version, catalog, hosts, login, packs, projects, settings } = this.#sources;
    return {
      version,
      damage: this.#sources.damage,
      projects: projects.all(),
      worktrees: this.#sources.worktrees.views(),
      hosts: hosts.all(),
      inbox: this.#sources.inbox.counts,
      harnesses: catalog.describe(settings.value),
      packs: packs.all(),
      environment: login.state,
      settings: settings.value,
      settingsFile: { path: settings.path, error: settings.error },
    };
  }

  broadcast<Name extends keyof ApiEvents>(event: Name, data: ApiEvents[Name]): void {
    for (const watcher of this.#watchers) watcher.emit(event, data);
  }
}

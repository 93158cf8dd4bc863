import { ReinsError } from '../../shared/errors.ts';
import type { Catalog } from '../catalog/catalog.ts';
import { settleLaunch } from '../ledger/launches.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Intent } from '../ledger/operation.ts';
import type { Machines } from '../machines/machines.ts';
import type { HookEvent } from '../status/observer.ts';
import type { SessionRecord } from '../store/records.ts';
import type { Store } from '../store/store.ts';
import type { Log } from '../system/log.ts';
import { Signal } from '../system/signal.ts';
import { Session } from './session.ts';
import { SessionFolder } from './session-folder.ts';

/** Every session, running or not. One leaves the list only when the user removes it. */
export class SessionList {
  readonly changed = new Signal<Session>();
  readonly heard = new Signal<{ session: Session; event: HookEvent }>();
  readonly removed = new Signal<Session>();
  readonly touched = new Signal<Session>();
  readonly #sessions = new Map<string, Session>();
  readonly #byLaunch = new Map<string, Session>();
  readonly #store: Store;
  readonly #ledger: Ledger;
  readonly #catalog: Catalog;
  readonly #machines: Machines;
  readonly #folders: string;
  readonly #log: Log;

  constructor(store: Store, ledger: Ledger, catalog: Catalog, machines: Machines, folders: string, log: Log) {
    this.#machines = machines;
    this.#store = store;
    this.#ledger = ledger;
    this.#catalog = catalog;
    this.#folders = folders;
    this.#log = log;
    for (const record of store.sessions()) this.#track(record);
    ledger.changed.on(({ kind, sessionId }) => kind === 'prompt' && this.#sessions.get(sessionId)?.refresh());
  }

  all(): Session[] {
    return [...this.#sessions.values()];
  }

  live(): Session[] {
    return [...this.#byLaunch.values()];
  }

  /** The live session whose present launch this is. */
  holding(launchId: string): Session | undefined {
    return this.#byLaunch.get(launchId);
  }

  has(session: Session): boolean {
    return this.#sessions.has(session.id);
  }

  /** Takes an id, or a start of one that no other shares. */
  get(id: string): Session {
    const exact = this.#sessions.get(id);
    if (exact) return exact;
    const [found, ...others] = this.all().filter((session) => session.id.startsWith(id));
    if (!found) throw new ReinsError('not-found', `There is no session "${id}".`);
    if (others.length > 0) throw new ReinsError('invalid', `"${id}" is the start of several session ids.`);
    return found;
  }

  folderFor(id: string): SessionFolder {
    return new SessionFolder(this.#folders, id);
  }

  add(record: SessionRecord, intents: Intent[]): Session {
    this.#ledger.intend(intents, () => this.#store.saveSession(record, true));
    const session = this.#track(record);
    this.changed.emit(session);
    return session;
  }

  remove(session: Session): void {
    this.#store.removeSession(session.id);
    this.#ledger.forget(session.id);
    this.#sessions.delete(session.id);
    this.#byLaunch.delete(session.record.launch.id);
    session.close();
    session.folder.remove();
    this.removed.emit(session);
  }

  close(): void {
    for (const session of this.all()) session.close();
  }

  #track(record: SessionRecord): Session {
    const session = new Session(record, {
      store: this.#store,
      ledger: this.#ledger,
      log: this.#log,
      machine: this.#machines.get(
        this.#store.projects().find(({ id }) => id === record.projectId)?.host ?? null,
      ),
      folder: this.folderFor(record.id),
      harness: this.#catalog.find(record.harness),
    });
    const index = () => {
      if (session.isLive) this.#byLaunch.set(record.launch.id, session);
      else this.#byLaunch.delete(record.launch.id);
      try {
        settleLaunch(this.#ledger, session);
      } catch (error) {
        this.#log(`Settling the launch of session ${session.id}`, error);
      }
    };
    index();
    // A launch's beginning and its end both change the view.
    session.viewChanged.on(() => {
      index();
      this.changed.emit(session);
    });
    session.heard.on((event) => this.heard.emit({ session, event }));
    session.touched.on(() => this.touched.emit(session));
    this.#sessions.set(record.id, session);
    return session;
  }
}

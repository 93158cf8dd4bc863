import { join } from 'node:path';
import { ReinsError } from '../../shared/errors.ts';
import type { Machine } from '../machines/machine.ts';
import type { Machines } from '../machines/machines.ts';
import type { Projects } from '../projects/projects.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionList } from '../sessions/session-list.ts';
import type { Store } from '../store/store.ts';
import { newId } from '../system/tokens.ts';
import { Folder } from './folder.ts';
import { type Span, Spans } from './spans.ts';
import { Vault } from './vault.ts';
import type { Checkpoint, Version } from './versions.ts';

export interface CheckpointParts {
  machines: Machines;
  projects: Projects;
  sessions: SessionList;
  store: Store;
  /** Where Reins keeps its files on a machine. */
  stateFolder(machine: Machine): string;
}

/** Finds each session's folder and spans, and keeps track of who was at work in a folder at the same time. */
export class Checkpoints {
  readonly spans: Spans;
  readonly #parts: CheckpointParts;
  readonly #folders = new Map<string, Folder>();

  constructor(parts: CheckpointParts) {
    this.#parts = parts;
    this.spans = new Spans(parts.store);
    parts.sessions.removed.on(({ id }) => this.spans.forget(id));
  }

  /** The whole project or worktree, also for a session that works in a part of it. */
  rootOf({ record }: Session): string {
    return this.#parts.projects.rootAround(record.projectId, record.cwd);
  }

  vaultsOn(machine: Machine): string {
    return join(this.#parts.stateFolder(machine), 'checkpoints');
  }

  folderOf({ machine, record }: Session): Promise<Folder> {
    return this.folderAt(machine, record.projectId, record.cwd);
  }

  async folderAt(machine: Machine, projectId: string, cwd: string): Promise<Folder> {
    if (machine.host !== null) await this.#parts.machines.remote(machine.host).ready();
    const root = this.#parts.projects.rootAround(projectId, cwd);
    const name = `${projectId} ${root}`;
    const folder =
      this.#folders.get(name) ??
      new Folder(
        new Vault(machine, join(this.vaultsOn(machine), projectId), root),
        this.#parts.stateFolder(machine),
      );
    this.#folders.set(name, folder);
    return folder;
  }

  /** For folders whose index is about to be deleted. */
  closeFoldersBut(projectId: string, names: ReadonlySet<string>): void {
    for (const [name, { vault }] of this.#folders)
      if (name.startsWith(`${projectId} `) && !names.has(vault.name)) this.#folders.delete(name);
  }

  /** For something that the user asked for. */
  async reach(session: Session): Promise<Folder> {
    const { host } = session.machine;
    this.#parts.projects.worktrees.requireUsable({ host, path: session.record.cwd });
    await this.#parts.machines.reach(host);
    return this.folderOf(session);
  }

  /** Those of the folder that it is in now. A session that has moved has others. */
  spansOf(session: Session): Span[] {
    const root = this.rootOf(session);
    return this.spans
      .of(session.id)
      .filter((span) => span.projectId === session.record.projectId && span.root === root);
  }

  lastTurn(session: Session): Span | undefined {
    return this.spans.of(session.id).findLast(({ kind }) => kind === 'turn');
  }

  turn(session: Session, number: number): Span & { start: string } {
    const span = this.spansOf(session).find(({ kind, turn }) => kind === 'turn' && turn === number);
    if (span?.start) return { ...span, start: span.start };
    const last = this.lastTurn(session)?.turn ?? 0;
    if (number > last)
      throw new ReinsError('not-found', `There is no turn ${number}. The session has had ${last || 'none'}.`);
    const why = span?.problem ?? 'It is too old, or was taken on another machine.';
    throw new ReinsError('refused', `Turn ${number} has no checkpoint. ${why}`);
  }

  draft(session: Session, facts: Pick<Span, 'kind' | 'turn' | 'words' | 'start'> & Partial<Span>): Span {
    return {
      ...{
        id: newId(),
        sessionId: session.id,
        projectId: session.record.projectId,
        root: this.rootOf(session),
      },
      ...{ startedAt: Date.now(), endedAt: null, end: null, seen: null, problem: null },
      ...{ unwatched: false, contested: [], undone: false, ...facts },
    };
  }

  /** Tells the turns under way in a span's folder that it overlapped them. Gives the overlaps. */
  contest(span: Span, end: string): Span['contested'] {
    const rivals = this.#parts.sessions
      .all()
      .flatMap((session) => (session.record.projectId === span.projectId && this.lastTurn(session)) || [])
      .filter((other) => other !== span && other.endedAt === null && other.root === span.root);
    return rivals.flatMap((other) => {
      const from = (other.startedAt > span.startedAt ? other : span).start;
      if (from === null || from === end) return [];
      const overlap: [string, string] = [from, end];
      this.spans.save(other, { contested: [...other.contested, overlap] });
      return [overlap];
    });
  }

  /** Puts files back inside `Folder.withNow`, as a span that can be undone even if this is cut short. */
  async putBack(
    session: Session,
    now: Checkpoint,
    versions: ReadonlyMap<string, Version>,
    facts: Pick<Span, 'kind' | 'turn' | 'words'>,
  ): Promise<Checkpoint> {
    const span = this.draft(session, { ...facts, start: now.id });
    const folder = await this.folderOf(session);
    const planned = await folder.write(now, versions, ({ id }) => {
      this.spans.save(span, { end: id });
      this.contest(span, id);
    });
    this.spans.save(span, { endedAt: Date.now() });
    return planned;
  }
}

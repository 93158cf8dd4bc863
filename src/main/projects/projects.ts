import { basename, resolve } from 'node:path';
import { formatAddress, type Place, parseAddress } from '../../shared/address.ts';
import { ReinsError } from '../../shared/errors.ts';
import type { Project } from '../../shared/model.ts';
import type { Machines } from '../machines/machines.ts';
import type { Store } from '../store/store.ts';
import { Signal } from '../system/signal.ts';
import { newId } from '../system/tokens.ts';
import { WorktreeTable } from '../worktrees/table.ts';
import { completeFolder, confine, isInside, realFolder } from './folders.ts';
import { placeInMainCheckout } from './linked-worktree.ts';

/** An address is a path on this machine, or `host:path`. */
export class Projects {
  readonly changed = new Signal();
  readonly worktrees: WorktreeTable;
  readonly #store: Store;
  readonly #machines: Machines;

  constructor(store: Store, machines: Machines) {
    this.#store = store;
    this.#machines = machines;
    this.worktrees = new WorktreeTable(store);
    for (const { host } of this.all()) machines.get(host);
  }

  all(): Project[] {
    return this.#store.projects();
  }

  get(idOrName: string): Project {
    const all = this.all();
    const found = all.find(({ id }) => id === idOrName) ?? all.find(({ name }) => name === idOrName);
    if (found) return found;
    const known =
      all.length > 0 ? `The projects are ${all.map(({ name }) => name).join(', ')}.` : 'Add one first.';
    throw new ReinsError('not-found', `There is no project "${idOrName}". ${known}`);
  }

  /** The innermost project that holds a real path, itself or in a worktree that Reins made for it. */
  around({ host, path }: Place): Project | null {
    const worktree = this.worktrees.around({ host, path });
    if (worktree && isInside(worktree.path, path)) return this.get(worktree.projectId);
    const holders = this.all().filter((project) => project.host === host && isInside(project.path, path));
    return holders.sort((a, b) => b.path.length - a.path.length)[0] ?? null;
  }

  /** The folder of the worktree that holds `cwd`, or else the project's own. */
  rootAround(projectId: string, cwd: string): string {
    const project = this.get(projectId);
    return (this.worktrees.around({ host: project.host, path: cwd }) ?? project).path;
  }

  async holding(address: string): Promise<Project | null> {
    this.worktrees.requireUsable(parseAddress(address));
    const { host, path } = await this.#realPlace(address);
    const holder = this.around({ host, path });
    const twin = holder ? undefined : await placeInMainCheckout(this.#machines.get(host), path);
    return twin === undefined ? holder : this.around({ host, path: twin });
  }

  /** The real path of a working folder in the project. It logs in to the project's host if need be. */
  async confine(project: Project, cwd: string): Promise<string> {
    this.worktrees.requireUsable({ host: project.host, path: resolve(project.path, cwd) });
    const own = this.worktrees.all().flatMap(({ projectId, path }) => (projectId === project.id ? path : []));
    return confine(await this.#machines.reach(project.host), project, cwd, own);
  }

  /** It never logs in, because it runs at every key. */
  async complete(typed: string): Promise<string[]> {
    const { host, path } = parseAddress(typed);
    if (host !== null && !this.#machines.remotes().some(({ link }) => link.host === host && link.isUp))
      return [];
    const paths = await completeFolder(await this.#machines.reach(host), path);
    return paths.map((found) => formatAddress({ host, path: found }));
  }

  async add(address: string, name?: string): Promise<Project> {
    const { host, path } = await this.#realPlace(address);
    const existing = this.all().find((project) => project.host === host && project.path === path);
    const project = existing ?? { id: newId(), name: this.#freeName(basename(path) || path), host, path };
    return this.#save({ ...project, name: name ?? project.name });
  }

  rename(idOrName: string, name: string): void {
    this.#save({ ...this.get(idOrName), name });
  }

  async remove({ id, name, host }: Project): Promise<void> {
    // A host that is out of reach may be gone for good, and its worktrees cannot be removed.
    const isInReach = host === null || this.#machines.remote(host).link.isUp;
    if (isInReach && this.worktrees.all().some(({ projectId }) => projectId === id))
      throw new ReinsError(
        'refused',
        `"${name}" still has worktrees. Remove them, and delete them for good, first.`,
      );
    this.#store.removeProject(id);
    this.worktrees.forget(id);
    this.changed.emit();
    if (host !== null && !this.all().some((project) => project.host === host))
      await this.#machines.remote(host).link.close(true);
  }

  async #realPlace(address: string): Promise<Place> {
    const { host, path } = parseAddress(address);
    return { host, path: await realFolder(await this.#machines.reach(host), path) };
  }

  #save(project: Project): Project {
    const rival = this.all().find(({ id, name }) => name === project.name && id !== project.id);
    if (rival)
      throw new ReinsError(
        'refused',
        `The name "${rival.name}" is taken by the project at ${formatAddress(rival)}.`,
      );
    this.#store.saveProject(project);
    this.changed.emit();
    return project;
  }

  #freeName(wanted: string): string {
    const taken = new Set(this.all().map(({ name }) => name));
    let name = wanted;
    for (let count = 2; taken.has(name); count++) name = `${wanted}-${count}`;
    return name;
  }
}

import { basename } from 'node:path';
import { ReinsError } from '../../shared/errors.ts';
import type { Project } from '../../shared/model.ts';
import type { Store } from '../store/store.ts';
import { Signal } from '../system/signal.ts';
import { newId } from '../system/tokens.ts';
import { isInside, realFolder } from './folders.ts';

export class Projects {
  readonly changed = new Signal();
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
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

  holding(path: string): Project | null {
    const real = realFolder(path);
    const holders = this.all().filter((project) => isInside(project.path, real));
    return holders.sort((a, b) => b.path.length - a.path.length)[0] ?? null;
  }

  add(path: string, name?: string): Project {
    const real = realFolder(path);
    const existing = this.all().find((project) => project.path === real);
    const project = existing ?? { id: newId(), name: this.#freeName(basename(real) || real), path: real };
    return this.#save({ ...project, name: name ?? project.name });
  }

  rename(idOrName: string, name: string): void {
    this.#save({ ...this.get(idOrName), name });
  }

  remove(id: string): void {
    this.#store.removeProject(id);
    this.changed.emit();
  }

  #save(project: Project): Project {
    const rival = this.all().find(({ id, name }) => name === project.name && id !== project.id);
    if (rival)
      throw new ReinsError('refused', `The name "${rival.name}" is taken by the project at ${rival.path}.`);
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

import { mkdirSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Pack, PathHandle } from '@reins/harness-sdk';
import type { InstalledPack } from '../../shared/config-api.ts';
import { ReinsError } from '../../shared/errors.ts';
import { isGitUrl } from '../../shared/git-url.ts';
import { shortName } from '../../shared/names.ts';
import type { Machine } from '../machines/machine.ts';
import { realFolder } from '../projects/folders.ts';
import type { Store } from '../store/store.ts';
import { Signal } from '../system/signal.ts';
import { newId } from '../system/tokens.ts';
import { clone } from './clone.ts';
import { copyPack } from './copy-pack.ts';

const INDEX = 'packs';

/** Its files are in `<copy>/<name>`, because a CLI may name a pack after its folder. */
type PackRecord = InstalledPack & { copy: string };

export interface PackParts {
  folder: string;
  store: Store;
  local: Machine;
  /** The copies that running sessions were given. */
  inUse(): string[];
}

/** The installed packs. A copy never changes: an update makes another, so no running session is disturbed. */
export class Packs {
  readonly changed = new Signal();
  readonly #parts: PackParts;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(parts: PackParts) {
    this.#parts = parts;
  }

  all(): InstalledPack[] {
    return this.#records().map(({ copy: _, ...pack }) => pack);
  }

  forLaunch(): { packs: Pack[]; copies: string[] } {
    const records = this.#records();
    const packs = records.map(({ name, copy, skills, agents }) => {
      const at = (inner: string): PathHandle => ({
        $handle: 'path',
        in: 'packs',
        name: `${copy}/${name}${inner}`,
      });
      return {
        name,
        folder: at(''),
        ...(skills.length > 0 && { skills: at('/skills') }),
        ...(agents.length > 0 && { agents: at('/agents') }),
      };
    });
    return { packs, copies: records.map(({ copy }) => copy) };
  }

  add(given: string, chosenName?: string): Promise<InstalledPack> {
    return this.#inTurn(async () => {
      const source = isGitUrl(given) ? given : await realFolder(this.#parts.local, given);
      const name = chosenName ?? nameFrom(source);
      if (this.#records().some((pack) => pack.name === name)) {
        throw new ReinsError(
          'refused',
          `The pack "${name}" is installed already. Update it, or choose another name.`,
        );
      }
      return this.#install(name, source);
    });
  }

  update(name: string): Promise<InstalledPack> {
    return this.#inTurn(() => this.#install(name, this.#get(name).source));
  }

  remove(name: string): Promise<void> {
    return this.#inTurn(() => this.#save(this.#get(name).name));
  }

  async #install(name: string, source: string): Promise<InstalledPack> {
    const { folder, local } = this.#parts;
    const copy = newId();
    let from = source;
    if (isGitUrl(source)) {
      from = join(folder, `${copy}-clone`);
      await local.login.settled();
      await clone(source, from, local.login.env);
    }
    const contents = await copyPack(await realFolder(local, from), join(folder, copy, name));
    const pack = { name, source, updatedAt: Date.now(), ...contents };
    this.#save(name, { ...pack, copy });
    return pack;
  }

  /** One change at a time. Each ends by deleting whatever no pack and no running session needs. */
  #inTurn<Result>(change: () => Result | Promise<Result>): Promise<Result> {
    const { folder, inUse } = this.#parts;
    const result = this.#turn.then(async () => {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      try {
        return await change();
      } finally {
        const needed = new Set([...this.#records().map(({ copy }) => copy), ...inUse()]);
        for (const entry of readdirSync(folder))
          if (!needed.has(entry)) await rm(join(folder, entry), { recursive: true, force: true });
      }
    });
    this.#turn = result.catch(() => {});
    return result;
  }

  #records(): PackRecord[] {
    return (this.#parts.store.preference(INDEX) ?? []) as PackRecord[];
  }

  #get(name: string): PackRecord {
    const found = this.#records().find((pack) => pack.name === name);
    if (found) return found;
    throw new ReinsError('not-found', `There is no pack "${name}". "reins pack ls" lists them.`);
  }

  #save(name: string, record?: PackRecord): void {
    const records = this.#records().filter((pack) => pack.name !== name);
    if (record) records.push(record);
    records.sort((a, b) => a.name.localeCompare(b.name));
    this.#parts.store.savePreference(INDEX, records, true);
    this.changed.emit();
  }
}

function nameFrom(source: string): string {
  const last = source.split(/[/:]/).findLast((step) => step !== '' && step !== '.git') ?? '';
  const name = last
    .replace(/\.git$/, '')
    .replace(/[^A-Za-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');
  if (shortName.safeParse(name).success) return name;
  throw new ReinsError('invalid', `"${last}" does not make a name for the pack. Choose one.`);
}

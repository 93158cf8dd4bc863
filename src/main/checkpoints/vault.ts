import { hash } from 'node:crypto';
import { join } from 'node:path';
import { type GitOptions, git, gitScript } from '../git/git.ts';
import type { Machine } from '../machines/machine.ts';
import { type Checkpoint, indexEntry, listOf, type Notes, type Version, withModes } from './versions.ts';

const LIMITS = { timeoutMs: 5 * 60_000, maxBytes: 128 * 1024 * 1024 };
const MAX_KNOWN = 500;

/** With these, neither the user's config nor the time has any say in a checkpoint. */
const ALONE = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_DEFAULT_HASH: 'sha1',
  GIT_LITERAL_PATHSPECS: '1',
  ...{ GIT_AUTHOR_NAME: 'Reins', GIT_AUTHOR_EMAIL: 'reins', GIT_AUTHOR_DATE: '1000000000 +0000' },
  ...{ GIT_COMMITTER_NAME: 'Reins', GIT_COMMITTER_EMAIL: 'reins', GIT_COMMITTER_DATE: '1000000000 +0000' },
};

/** Starts a script whose input is `withNotes(…)`. */
export const READ_NOTES = 'IFS= read -r notes || exit';
export const COMMIT = `tree=$(git write-tree) && commit=$(printf %s "$notes" | git commit-tree "$tree")`;
/** Gives the rest of a script a folder and an index of its own. */
export const IN_SCRATCH = `scratch=$(mktemp -d "$REINS_VAULT/scratch.XXXXXX") || exit
trap 'rm -rf "$scratch"' EXIT
GIT_INDEX_FILE=$scratch/index; export GIT_INDEX_FILE`;

const COMPOSE = `${READ_NOTES}; ${IN_SCRATCH}
git read-tree "$1" && git update-index -z --index-info && ${COMMIT} && printf %s "$commit"`;

export const nameOfFolder = (root: string) => hash('sha1', root);

export const withNotes = (notes: Notes, list: Buffer) =>
  Buffer.concat([Buffer.from(`${JSON.stringify(notes)}\n`), list]);

/**
 * A git repository of Reins's own, with one working folder as its tree. A project's folders share it, each with an
 * index of its own. The user's repository is not involved, so it may be locked, in a merge or absent.
 */
export class Vault {
  readonly machine: Machine;
  readonly path: string;
  readonly root: string;
  /** Of this folder's index and ref. */
  readonly name: string;
  readonly #known = new Map<string, Checkpoint>();

  constructor(machine: Machine, path: string, root: string) {
    this.machine = machine;
    this.path = path;
    this.root = root;
    this.name = nameOfFolder(root);
  }

  git(args: readonly string[], options: GitOptions = {}): Promise<Buffer> {
    return git(this.machine, this.root, args, this.#options(options));
  }

  script(script: string, args: readonly string[] = [], options: GitOptions = {}): Promise<Buffer> {
    return gitScript(this.machine, this.root, script, args, this.#options(options));
  }

  /** For a script that reads the user's own repository. */
  inRepository(script: string, args: readonly string[] = [], options: GitOptions = {}): Promise<Buffer> {
    return gitScript(this.machine, this.root, script, args, {
      ...LIMITS,
      ...options,
      env: { REINS_VAULT: this.path },
    });
  }

  remember(id: string, notes: Notes): Checkpoint {
    if (this.#known.size >= MAX_KNOWN) this.#known.clear();
    this.#known.set(id, { id, notes });
    return { id, notes };
  }

  async open<const Ids extends readonly string[]>(ids: Ids): Promise<{ [At in keyof Ids]: Checkpoint }> {
    const found = new Map(ids.map((id) => [id, this.#known.get(id)]));
    const missing = [...found.keys()].filter((id) => !found.get(id));
    if (missing.length > 0) {
      const input = missing.join('\n');
      const output = await this.git(['log', '--no-walk', '--stdin', '-z', '--format=%H%B'], { input });
      for (const entry of output.toString().split('\0').filter(Boolean))
        found.set(entry.slice(0, 40), this.remember(entry.slice(0, 40), JSON.parse(entry.slice(40))));
    }
    return ids.map((id) => found.get(id)) as never;
  }

  /** A checkpoint like another, but for some paths. No file is touched. */
  async compose(base: Checkpoint, versions: ReadonlyMap<string, Version>): Promise<Checkpoint> {
    if (versions.size === 0) return base;
    const entries = [...versions].sort(([, a], [, b]) => Number(a !== null) - Number(b !== null));
    const notes = withModes(
      base.notes,
      entries.map(([key, version]) => [key, typeof version?.mode === 'number' ? version.mode : null]),
    );
    const input = withNotes(notes, listOf(entries.map(([key, version]) => indexEntry(key, version))));
    return this.remember((await this.script(COMPOSE, [base.id], { input })).toString(), notes);
  }

  async store(content: Buffer): Promise<string> {
    return (await this.git(['hash-object', '-w', '--stdin'], { input: content })).toString().trim();
  }

  async content(version: Version): Promise<Buffer> {
    return version ? this.git(['cat-file', 'blob', version.oid]) : Buffer.alloc(0);
  }

  #options(options: GitOptions): GitOptions {
    const places = {
      REINS_VAULT: this.path,
      GIT_DIR: this.path,
      GIT_WORK_TREE: this.root,
      GIT_INDEX_FILE: join(this.path, `index.${this.name}`),
    };
    return { ...LIMITS, ...options, runsNothing: true, env: { ...ALONE, ...places, ...options.env } };
  }
}

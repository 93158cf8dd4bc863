import { ReinsError } from '../../shared/errors.ts';
import { Turns } from '../system/turns.ts';
import { Camera, NOT_IGNORED } from './camera.ts';
import { compare, describeChanges } from './compare.ts';
import { IN_SCRATCH, type Vault } from './vault.ts';
import {
  type Change,
  type Checkpoint,
  collisions,
  keysIn,
  listOf,
  pathOf,
  type Version,
} from './versions.ts';

const MAX_COMPARISONS_KEPT = 8;

/**
 * Git refuses the whole of it if a file has changed since the index was made, and writes through no link. After the
 * two checkpoints come pairs of a mode and a size, which cut the input into lists of paths. It is all read first,
 * so the script gets to its end even if Reins does not.
 */
const WRITE = `modes=$GIT_INDEX_FILE.modes from=1
cat >"$modes" && git read-tree -m -u "$1" "$2" || exit
while shift 2; [ $# -gt 0 ]; do
  tail -c "+$from" "$modes" | head -c "$2" | xargs -0 chmod "$1" || exit
  from=$((from + $2))
done`;

/** Asks of paths whether the ignore files of an earlier checkpoint covered them. */
const WAS_IGNORED = `${IN_SCRATCH}
GIT_WORK_TREE=$scratch/tree; unset GIT_LITERAL_PATHSPECS; mkdir "$GIT_WORK_TREE" && cd "$GIT_WORK_TREE" && git read-tree "$1" || exit
git ls-files -z ':(glob)**/.gitignore' | git checkout-index -z --stdin || exit
git check-ignore -z --no-index --stdin; [ $? -le 1 ]`;

/** A working folder, as it is now and as its checkpoints have it. */
export class Folder {
  readonly vault: Vault;
  readonly #camera: Camera;
  readonly #turns = new Turns();
  readonly #compared = new Map<string, Change[]>();

  constructor(vault: Vault, own: string) {
    this.vault = vault;
    this.#camera = new Camera(vault, own);
  }

  forgetRules(): void {
    this.#camera.forgetRules();
  }

  /** Takes a checkpoint, and takes no other until `work` is over. */
  withNow<Result>(work: (now: Checkpoint) => Promise<Result>): Promise<Result> {
    return this.#turns.take('', async () => work(await this.#camera.take()));
  }

  now(): Promise<Checkpoint> {
    return this.withNow(async (now) => now);
  }

  async latest(): Promise<Checkpoint> {
    return this.#camera.latest ?? this.now();
  }

  async describe(from: string, to: string): Promise<Change[]> {
    const changes =
      this.#compared.get(from + to) ??
      (await describeChanges(this.vault, ...(await this.vault.open([from, to]))));
    if (this.#compared.size >= MAX_COMPARISONS_KEPT) this.#compared.clear();
    this.#compared.set(from + to, changes);
    return changes;
  }

  async ignored(): Promise<string[]> {
    const script = `exec git ls-files -z --others --ignored --directory ${NOT_IGNORED}`;
    return keysIn(await this.vault.script(script, [this.vault.name]));
  }

  async wereIgnored(checkpoint: string, keys: readonly string[]): Promise<Set<string>> {
    if (keys.length === 0) return new Set();
    const input = listOf(keys.map((key) => `./${key}`));
    return new Set(
      keysIn(await this.vault.script(WAS_IGNORED, [checkpoint], { input })).map((key) => key.slice(2)),
    );
  }

  /** Of paths to be made, those where something is that no checkpoint holds. Git would delete it if it is ignored. */
  async obstructed(keys: readonly string[]): Promise<Set<string>> {
    if (keys.length === 0) return new Set();
    return collisions(keys, keysIn(await this.vault.git(['ls-files', '-z', '--others'])));
  }

  /** Call it inside `withNow`. `intend` gets the outcome before any file is touched. */
  async write(
    now: Checkpoint,
    versions: ReadonlyMap<string, Version>,
    intend: (planned: Checkpoint) => void,
  ): Promise<Checkpoint> {
    const planned = await this.vault.compose(now, versions);
    const changes = await compare(this.vault, now.id, planned.id);
    const [obstacle] = [
      ...changes.flatMap(({ key }) => (versions.has(key) && !now.notes.leftOut.includes(key) ? [] : key)),
      ...(await this.obstructed(changes.flatMap(({ key, before }) => (before ? [] : key)))),
    ];
    if (obstacle !== undefined)
      throw new ReinsError(
        'refused',
        `Nothing was changed, because what is at ${pathOf(obstacle)} would be lost.`,
      );

    intend(planned);
    this.#camera.expect(changes.map(({ key }) => key));
    const files = changes.flatMap(({ key, after }) =>
      typeof after?.mode === 'number' ? { entry: `./${key}`, mode: after.mode.toString(8) } : [],
    );
    const groups = [...Map.groupBy(files, ({ mode }) => mode)].map(([mode, group]) => ({
      mode,
      list: listOf(group.map(({ entry }) => entry)),
    }));
    await this.vault.script(
      WRITE,
      [now.id, planned.id, ...groups.flatMap(({ mode, list }) => [mode, `${list.length}`])],
      {
        input: Buffer.concat(groups.map(({ list }) => list)),
      },
    );
    return planned;
  }
}

import { ReinsError } from '../../shared/errors.ts';
import { keysIn, listOf, pathOf } from '../checkpoints/versions.ts';
import { git, gitScript, gitText } from '../git/git.ts';
import { type Machine, onHost } from '../machines/machine.ts';

export const MAX_MOVED_MB = 200;
const LARGE = { timeoutMs: 30 * 60_000, maxBytes: MAX_MOVED_MB * 1e6 };

/** Prints the top folder, the branch, the commit, what is under way, and the first commits. */
const DESCRIBE = `top=$(git rev-parse --show-toplevel) || exit
head=$(git rev-parse --quiet --verify HEAD)
midway=
for mark in MERGE_HEAD CHERRY_PICK_HEAD REVERT_HEAD rebase-merge rebase-apply; do
  [ ! -e "$(git rev-parse --git-path $mark)" ] || midway=$mark
done
printf '%s\\0' "$top" "$(git symbolic-ref --quiet --short HEAD)" "$head" "$midway" "\${head:+$(git rev-list --max-parents=0 HEAD)}"`;

/** Prints the index as a tree, and then a pack. New objects go to a folder of its own, so the repository is only read. */
const PACK = `scratch=$(mktemp -d) || exit
trap 'rm -rf "$scratch"' EXIT
objects=$(cd "$(git rev-parse --git-path objects)" && pwd) && cp "$(git rev-parse --git-path index)" "$scratch/index" || exit
mkdir "$scratch/objects" "$scratch/objects/info" && printf '%s\\n' "$objects" >"$scratch/objects/info/alternates" || exit
export GIT_INDEX_FILE="$scratch/index" GIT_OBJECT_DIRECTORY="$scratch/objects"
tree=$(git -c core.splitIndex=false write-tree) && echo "$tree" || exit
{ echo HEAD; echo "$tree"; cat; } | git pack-objects --quiet --revs --stdout`;

/** Leaves the index as given, and the files with it, but for those in the input. */
const STAGE = `git read-tree -m -u HEAD "$1" || exit
[ -z "$2" ] || git --literal-pathspecs rm --quiet --force --ignore-unmatch --pathspec-from-file=- --pathspec-file-nul || exit
git read-tree "$1"`;

export interface Checkout {
  machine: Machine;
  top: string;
  branch: string;
  head: string;
  roots: string[];
}

/** All that a checkout has and another clone may lack. */
export interface Work {
  pack: Buffer;
  index: string;
  /** Tracked files that are not as the index has them. */
  stale: string[];
  archive: Buffer | undefined;
}

const refuse = (why: string) => new ReinsError('refused', why);

export async function describeCheckout(machine: Machine, cwd: string): Promise<Checkout> {
  const [top = '', branch = '', head = '', midway, roots = ''] = (await gitScript(machine, cwd, DESCRIBE, []))
    .toString()
    .split('\0');
  if (!head) throw refuse(`The repository in ${top}${onHost(machine)} has no commit yet.`);
  if (midway)
    throw refuse(`A merge, rebase or the like is under way in ${top}${onHost(machine)}. End it first.`);
  return { machine, top, branch, head, roots: roots.split('\n') };
}

async function known(machine: Machine, cwd: string, ids: readonly string[]): Promise<string[]> {
  const answer = await gitText(machine, cwd, ['cat-file', '--batch-check=%(objectname)'], {
    input: ids.join('\n'),
  });
  return answer.split('\n').filter((line) => /^[0-9a-f]+$/.test(line));
}

/** The commits that need not be sent. It rejects unless the two are clones of one repository. */
export async function commonGround(source: Checkout, machine: Machine, path: string): Promise<string[]> {
  const tips = await gitText(machine, path, ['for-each-ref', '--format=%(objectname)']);
  const [shared, roots] = await Promise.all([
    known(source.machine, source.top, tips.split('\n')),
    known(machine, path, source.roots),
  ]);
  if (shared.length + roots.length > 0) return shared;
  throw refuse(`${path}${onHost(machine)} is not the same repository: the two have no commit in common.`);
}

export async function packWork({ machine, top }: Checkout, common: readonly string[]): Promise<Work> {
  const status = [
    'status',
    '--porcelain=v2',
    '-z',
    '--untracked-files=all',
    '--no-renames',
    '--ignore-submodules=none',
  ];
  const stale: string[] = [];
  const present: string[] = [];
  for (const entry of keysIn(await git(machine, top, status))) {
    const [, staged, edited, kind, key = entry.slice(2)] =
      /^1 (.)(.) (.)\S+(?: \S+){5} (.*)$/s.exec(entry) ?? [];
    if (entry.startsWith('u')) throw refuse('Some files have conflicts. Resolve them first.');
    if (kind === 'S') throw refuse(`The submodule ${pathOf(key)} has changes. Commit and push them first.`);
    if (edited !== undefined && edited !== '.') stale.push(key);
    if (edited !== 'D' && !(staged === 'D' && edited === '.')) present.push(`./${key}`);
  }
  const input = common.map((id) => `^${id}\n`).join('');
  const packed = await gitScript(machine, top, PACK, [], { ...LARGE, input });
  const archive =
    present.length > 0
      ? await gitScript(machine, top, 'COPYFILE_DISABLE=1 tar -cf - --null -T -', [], {
          ...LARGE,
          input: listOf(present),
        })
      : undefined;
  const cut = packed.indexOf('\n');
  return { index: packed.toString('latin1', 0, cut), pack: packed.subarray(cut + 1), stale, archive };
}

export async function sendCommits({ pack }: Work, machine: Machine, path: string): Promise<void> {
  await git(machine, path, ['index-pack', '--stdin'], { ...LARGE, input: pack });
}

/** For a checkout that has just been made at the source's commit. */
export async function unpackWork(
  { index, stale, archive }: Work,
  machine: Machine,
  top: string,
): Promise<void> {
  await gitScript(machine, top, STAGE, [index, stale.length > 0 ? 'stale' : ''], {
    ...LARGE,
    input: listOf(stale),
  });
  if (archive) await gitScript(machine, top, 'tar --no-same-owner -xpf -', [], { ...LARGE, input: archive });
}

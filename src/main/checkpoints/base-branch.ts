import { ReinsError } from '../../shared/errors.ts';
import { IN_SCRATCH, type Vault } from './vault.ts';
import { type Checkpoint, isProgram, keysIn, listOf, usualMode, type Version } from './versions.ts';

/** Prints the base's name and commit, the raw entries that differ from it, an empty entry, and the untracked files. */
const DIFFERENCES = `git rev-parse --git-dir >/dev/null 2>&1 || exit 0
for name in \${1:+"refs/heads/$1"} origin/HEAD main master HEAD; do base=$(git merge-base HEAD "$name" 2>/dev/null) && break; done
[ "$base" ] && name=$(git rev-parse --abbrev-ref "$name") || { name=; base=$(git hash-object -t tree /dev/null); }
printf '%s\\0' "$name" "$base"
git diff-index -z --raw --relative --no-renames --ignore-submodules=all "$base" && printf '\\0' &&
  git ls-files -z --others --exclude-standard`;

/** Checks files out as the repository would, with its filters and line ends, and prints the vault's entries for them. */
const IMPORT = `${IN_SCRATCH}
prefix=$(git rev-parse --show-prefix) && cat >"$scratch/list" || exit
plain() { git -c core.splitIndex=false -c core.sparseCheckout=false -c core.hooksPath=/dev/null "$@"; }
plain read-tree "$1" && plain checkout-index -z --prefix="$scratch/tree/" --stdin <"$scratch/list" || exit
cd "$scratch/tree/$prefix" && export GIT_DIR="$REINS_VAULT" GIT_WORK_TREE=. GIT_INDEX_FILE="$scratch/ours" || exit
git -c core.bigFileThreshold=1 update-index -z --add --stdin <"$scratch/list" && git ls-files -z --stage`;

/** The files of each vault's latest base that it has taken in: git's mode and id, by key. */
const imported = new WeakMap<Vault, { base: string; entries: Map<string, string> }>();

/** The folder as it would be at the commit where it left its base branch. */
export async function baseCheckpoint(
  vault: Vault,
  now: Checkpoint,
  branch: string | null,
): Promise<{ checkpoint: Checkpoint; note: string }> {
  const [name, base, ...entries] = keysIn(await vault.inRepository(DIFFERENCES, [branch ?? '']));
  if (base === undefined)
    throw new ReinsError('refused', `${vault.root} is not in a git repository, so it has no base branch.`);
  const untracked = entries.splice(entries.indexOf('')).slice(1);
  const versions = new Map<string, Version>(
    untracked.flatMap((key) => (key.endsWith('/') ? [] : [[key, null]])),
  );
  const inBase: string[] = [];
  for (const [at, key] of entries.entries()) {
    if (at % 2 === 0 || now.notes.leftOut.includes(key)) continue;
    if (/^:1[02]0/.test(entries[at - 1] ?? '')) inBase.push(key);
    else versions.set(key, null);
  }

  const known = imported.get(vault);
  const { entries: stored } = known?.base === base ? known : { entries: new Map<string, string>() };
  imported.set(vault, { base, entries: stored });
  const missing = inBase.filter((key) => !stored.has(key));
  if (missing.length > 0)
    for (const entry of keysIn(
      await vault.inRepository(IMPORT, [base], {
        input: listOf(missing),
        writable: [`${vault.path}/objects`],
        readable: [vault.path],
      }),
    ))
      stored.set(entry.slice(50), entry.slice(0, 47));
  const modes = new Map(now.notes.modes);
  for (const key of inBase) {
    const [gitMode, oid = ''] = (stored.get(key) ?? '').split(' ');
    // The repository knows only whether a file is a program.
    const program = gitMode === '100755';
    const own = modes.get(key);
    const mode = own !== undefined && isProgram(own) === program ? own : usualMode(now.notes, program);
    versions.set(key, { oid, mode: gitMode === '120000' ? 'link' : mode });
  }
  const note = name
    ? `Against ${Buffer.from(name, 'latin1')}, at ${base.slice(0, 7)}.`
    : 'The repository has no commit yet.';
  return { checkpoint: await vault.compose(now, versions), note };
}

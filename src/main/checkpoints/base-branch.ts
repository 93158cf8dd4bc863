import { ReinsError } from '../../shared/errors.ts';
import { newId } from '../system/tokens.ts';
import type { Vault } from './vault.ts';
import { type Checkpoint, isProgram, keysIn, listOf, usualMode, type Version } from './versions.ts';

/** Prints the base's name and commit, the raw entries that differ from it, an empty entry, and the untracked files. */
const DIFFERENCES = `git rev-parse --git-dir >/dev/null 2>&1 || exit 0
for name in \${1:+"refs/heads/$1"} origin/HEAD main master HEAD; do base=$(git merge-base HEAD "$name" 2>/dev/null) && break; done
[ "$base" ] && name=$(git rev-parse --abbrev-ref "$name") || { name=; base=$(git hash-object -t tree /dev/null); }
printf '%s\\0' "$name" "$base"
git diff-index -z --raw --relative --no-renames --ignore-submodules=all "$base" && printf '\\0' &&
  git ls-files -z --others --exclude-standard`;

/** Checks files out as the repository would, with its filters and line ends, and prints where they are. */
const CHECK_OUT = `scratch=$2 GIT_INDEX_FILE=$2/index; export GIT_INDEX_FILE
plain() { git -c core.splitIndex=false -c core.sparseCheckout=false -c core.hooksPath=/dev/null "$@"; }
plain read-tree "$1" && plain checkout-index -z --prefix="$scratch/tree/" --stdin && git rev-parse --show-prefix`;

/** Takes them in, and prints the vault's entries for them. */
const TAKE_IN = `trap 'rm -rf "$1"' EXIT
cd "$1/tree/$2" && export GIT_WORK_TREE=. GIT_INDEX_FILE="$REINS_VAULT/\${1##*/}.index" || exit
git -c core.bigFileThreshold=1 update-index -z --add --stdin && git ls-files -z --stage && rm "$GIT_INDEX_FILE"`;

/** In two steps, because a filter is the repository's program, and its sandbox must not include the vault. */
async function importFiles(vault: Vault, base: string, keys: string[]): Promise<string[]> {
  const scratch = `${vault.path}/scratch.${newId()}`;
  const input = listOf(keys);
  await vault.script('umask 077; mkdir "$1"', [scratch]);
  const prefix = await vault.inRepository(CHECK_OUT, [base, scratch], { input, writable: [scratch] });
  return keysIn(await vault.script(TAKE_IN, [scratch, prefix.toString().slice(0, -1)], { input }));
}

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
    for (const entry of await importFiles(vault, base, missing))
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

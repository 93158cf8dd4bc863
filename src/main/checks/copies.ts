import { join } from 'node:path';
import type { Vault } from '../checkpoints/vault.ts';
import { Turns } from '../system/turns.ts';
import type { Ground } from './scanner.ts';

/**
 * Brings a copy to a tree, rewriting only what differs. Installed packages are linked in, since checkers need
 * them. Nothing else that is ignored is, or a build there would overwrite the user's.
 */
const CHECK_OUT = `copy=$1
mkdir -p "$copy/files" && rm -f "$copy/index.lock" || exit
there() {
  GIT_INDEX_FILE=$copy/index git --work-tree="$copy/files" -c core.splitIndex=false -c core.sparseCheckout=false \\
    -c core.hooksPath=/dev/null "$@"
}
there read-tree -u --reset --no-recurse-submodules "$2" && there clean -ffdxq :/ || exit
set -- -name node_modules -o -name .venv -o -name venv -o -name vendor
find . -maxdepth 4 -name .git -prune -o \\( "$@" \\) -prune -exec sh -c '
  for path; do [ ! -d "$0/\${path%/*}" ] || [ -e "$0/$path" ] || ln -s "$PWD/$path" "$0/$path"; done' "$copy/files" {} + || :`;

const inUse = new Turns();

/** Runs `work` on a copy of a folder as it is in a checkpoint, or in a tree of the user's repository. */
export function inCopy<Result>(
  vault: Vault,
  source: { checkpoint: string } | { tree: string },
  work: (ground: Ground) => Promise<Result>,
): Promise<Result> {
  const { machine, root, name } = vault;
  const isOurs = 'checkpoint' in source;
  const copy = join(vault.path, `copy.${name}`, isOurs ? 'checkpoint' : 'tree');
  const cwd = join(copy, 'files');
  return inUse.take(`${machine.host} ${copy}`, async () => {
    // A sandbox can be given only what exists.
    await vault.script('umask 077; mkdir -p "$1"', [cwd]);
    if (isOurs) await vault.script(CHECK_OUT, [copy, source.checkpoint]);
    else await vault.inRepository(CHECK_OUT, [copy, source.tree], { writable: [copy] });
    const real = (await machine.resolve(cwd))?.path ?? cwd;
    return work({ machine, cwd: real, from: { folder: root, writable: [real] } });
  });
}

import { basename, dirname, join, relative, resolve } from 'node:path';
import { isDisconnection } from '../../shared/errors.ts';
import type { Machine } from '../machines/machine.ts';

const MAX_POINTER_BYTES = 8192;

/** Where one of git's one-line files leads. */
async function follow(machine: Machine, file: string): Promise<string | undefined> {
  const content = await machine.readFile(file, MAX_POINTER_BYTES).catch((error) => {
    if (isDisconnection(error)) throw error;
  });
  return content ? resolve(dirname(file), content.toString().replace(/^gitdir: |\r?\n$/g, '')) : undefined;
}

/** Whether a repository's entry for a worktree is the one for this folder. */
export async function isEntryOf(machine: Machine, gitDir: string, root: string): Promise<boolean> {
  return (await follow(machine, join(gitDir, 'gitdir'))) === join(root, '.git');
}

/** The entry of the worktree at `root`. Each must name the other, since any folder can claim to be a worktree. */
export async function gitDirOf(machine: Machine, root: string): Promise<string | undefined> {
  const gitDir = await follow(machine, join(root, '.git'));
  return gitDir && (await isEntryOf(machine, gitDir, root)) ? gitDir : undefined;
}

/** For a real path in any linked worktree, whoever made it, the same place in the repository's main checkout. */
export async function placeInMainCheckout(machine: Machine, path: string): Promise<string | undefined> {
  for (let root = path; root !== dirname(root); root = dirname(root)) {
    const gitDir = await gitDirOf(machine, root);
    const common = gitDir && dirname(dirname(gitDir));
    if (common) return basename(common) === '.git' ? join(dirname(common), relative(root, path)) : undefined;
  }
  return undefined;
}

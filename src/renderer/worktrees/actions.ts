import type { Worktree } from '../../shared/worktree-api.ts';
import { conflictWords, hasLooseWork, inventoryLines, removalEffects } from '../../shared/worktree-words.ts';
import { api } from '../host/connection.ts';
import { confirmDanger } from '../ui/overlays.ts';
import { showNote } from '../ui/toasts.tsx';

/** Whatever is not committed yet is committed first. */
export async function finish(
  worktree: Worktree,
  how: 'merge' | 'pull-request',
  message: string,
): Promise<void> {
  const { id, name, base } = worktree;
  if (hasLooseWork(await api.call('worktrees.inspect', { id })))
    await api.call('worktrees.commit', { id, message });
  if (how === 'pull-request') return void (await api.call('worktrees.pullRequest', { id }));
  const { conflicts } = await api.call('worktrees.merge', { id });
  if (conflicts.length > 0) throw new Error(conflictWords(worktree, conflicts));
  showNote(`${base} has all of ${name}.`);
}

export async function remove(worktree: Worktree, skipTeardown: boolean): Promise<void> {
  const { id, name } = worktree;
  const inventory = await api.call('worktrees.inspect', { id });
  const effects = removalEffects(worktree, skipTeardown ? { ...inventory, teardown: [] } : inventory);
  const body = [...inventoryLines(inventory), effects.join(' ')].join('\n\n');
  if (await confirmDanger(`Remove “${name}”?`, body, 'Remove'))
    await api.call('worktrees.remove', { id, seen: inventory.digest, skipTeardown });
}

export async function purge({ id, name }: Worktree): Promise<void> {
  if (
    await confirmDanger(`Delete “${name}” for good?`, 'Its removal can then no longer be undone.', 'Delete')
  )
    await api.call('worktrees.purge', { id });
}

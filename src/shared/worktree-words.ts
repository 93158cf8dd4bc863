import { counted } from './counted.ts';
import type { Inventory, Worktree } from './worktree-api.ts';

export const UNDO_DAYS = 7;

export function worktreeAround(worktrees: Worktree[], { host, cwd }: { host: string | null; cwd: string }) {
  return worktrees.find((each) => each.host === host && `${cwd}/`.startsWith(`${each.root}/`));
}

export function standingOf({ busy, phase, problem }: Worktree): string {
  if (busy) return busy.step;
  if (phase === 'incomplete') return 'Set-up failed';
  if (problem) return 'Last action failed';
  return phase === 'removed' ? 'Removed' : 'Ready';
}

export function hasLooseWork({ midway, edited, untracked, conflicts }: Inventory): boolean {
  return midway !== null || edited.total + untracked.total + conflicts.total > 0;
}

/** The lists that are not empty, each under its heading. */
export function inventoryLines(inventory: Inventory): string[] {
  const lists = [
    [inventory.unpushed, 'unpushed commit'],
    [inventory.conflicts, 'conflict'],
    [inventory.edited, 'edited file'],
    [inventory.untracked, 'untracked file'],
    [inventory.ignored, 'ignored path'],
  ] as const;
  return lists
    .filter(([{ total }]) => total > 0)
    .map(([{ total, items }, noun]) => {
      const more = total > items.length ? [`and ${total - items.length} more`] : [];
      return [`${counted(total, noun)}:`, ...items, ...more].join('\n  ');
    });
}

/** What a removal will do, in sentences. */
export function removalEffects({ branch, root }: Worktree, inventory: Inventory): string[] {
  const { folder, running, teardown, midway } = inventory;
  return [
    folder === 'missing' && `Its folder, ${root}, is already gone.`,
    folder === 'unreadable' && `Git cannot list what is in ${root}: ${inventory.fault}`,
    midway && `A ${midway} is under way in it.`,
    running.length > 0 && `This stops ${running.map((title) => `“${title}”`).join(', ')}.`,
    teardown.length > 0 && `The teardown runs first, and cannot be undone: ${teardown.join('; ')}`,
    inventory.settingsNotice && `No teardown runs. ${inventory.settingsNotice}`,
    inventory.deletesBranch
      ? `The branch ${branch} is deleted, since it has no unmerged commit.`
      : `The branch ${branch} is kept.`,
    folder !== 'missing' && `For ${UNDO_DAYS} days you can undo this and get every file back.`,
  ].filter((sentence) => typeof sentence === 'string');
}

export function conflictWords({ base }: Worktree, conflicts: string[]): string {
  return `Nothing was merged, because ${base} has other changes to ${conflicts.join(', ')}.`;
}

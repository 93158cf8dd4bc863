import type { Worktree } from '../../shared/worktree-api.ts';
import type { Api } from './host.ts';
import { remark } from './output.ts';

/** Tells of each step taken in a worktree while `work` runs, and of what a failed command printed. */
export async function withProgress<Result>(
  api: Api,
  isOurs: (worktree: Worktree) => boolean,
  work: () => Promise<Result>,
): Promise<Result> {
  let latest: Worktree | undefined;
  let isOver = false;
  api.on('state', ({ worktrees }) => {
    const now = worktrees?.find((each) => (latest ? each.id === latest.id : isOurs(each)));
    if (!now || isOver) return;
    if (now.busy && now.busy.step !== latest?.busy?.step) remark(`${now.name}: ${now.busy.step}`);
    for (const note of now.notes) if (latest && !latest.notes.includes(note)) remark(`${now.name}: ${note}`);
    latest = now;
  });
  await api.call('state.watch', {});
  try {
    return await work();
  } catch (error) {
    if (latest?.problem && latest.output) remark(latest.output);
    throw error;
  } finally {
    isOver = true;
  }
}

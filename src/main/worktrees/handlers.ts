import { ReinsError } from '../../shared/errors.ts';
import type { WORKTREE_API } from '../../shared/worktree-api.ts';
import type { Handlers } from '../api/connection.ts';
import type { Projects } from '../projects/projects.ts';
import type { Lifecycle } from '../sessions/lifecycle.ts';
import type { WorktreeLaunches } from './launches.ts';
import type { Worktrees } from './worktrees.ts';

interface Parts {
  lifecycle: Lifecycle;
  projects: Projects;
  worktreeLaunches: WorktreeLaunches;
  worktrees: Worktrees;
}

export function createWorktreeHandlers(parts: Parts): Pick<Handlers, keyof typeof WORKTREE_API> {
  const { lifecycle, worktreeLaunches, worktrees } = parts;
  const table = parts.projects.worktrees;
  return {
    'worktrees.inspect': ({ id }) => worktrees.inspect(table.get(id)),
    'worktrees.setUp': ({ id }) => worktrees.setUp(table.get(id)),
    'worktrees.cancel': ({ id }) => worktrees.actions.cancel(table.get(id)),
    async 'worktrees.start'({ id, key, consent, size }) {
      const record = table.get(id);
      const launch = record.waiting.find((each) => each.key === key);
      if (!launch) throw new ReinsError('not-found', `That launch no longer waits for "${record.name}".`);
      table.requireUsable({ host: record.host, path: record.root });
      worktrees.actions.requireIdle(record);
      if (record.gitDir === null)
        throw new ReinsError('refused', `The worktree "${record.name}" has no files yet. Set it up again.`);
      table.save(record, { isPrepared: true, problem: null, output: '' });
      const { view } = await lifecycle.launch({ ...launch, consent, size });
      // Its key may show that it had happened just before a crash.
      worktreeLaunches.forget(record, key);
      return view;
    },
    'worktrees.commit': ({ id, message }) => worktrees.commit(table.get(id), message),
    'worktrees.merge': async ({ id }) => ({ conflicts: await worktrees.merge(table.get(id)) }),
    'worktrees.pullRequest': ({ id, ...request }) => worktrees.pullRequest(table.get(id), request),
    'worktrees.remove': ({ id, seen, skipTeardown }) => worktrees.remove(table.get(id), seen, skipTeardown),
    'worktrees.restore': ({ id }) => worktrees.restore(table.get(id)),
    'worktrees.purge': ({ id }) => worktrees.purge(table.get(id)),
  };
}

import * as z from 'zod';
import { consent, id, method, size } from './api-method.ts';
import type { Session } from './model.ts';
import { worktreeNameProblem } from './worktree-names.ts';

export type WorktreeAction = 'prepare' | 'commit' | 'merge' | 'pull-request' | 'remove' | 'restore' | 'purge';

export interface Worktree {
  id: string;
  projectId: string;
  host: string | null;
  name: string;
  branch: string;
  /** The top of the checkout, and the project's own folder in it. They differ for a project in a subfolder. */
  root: string;
  path: string;
  /** The branch that it came from and merges into. Null if that folder was on no branch. */
  base: string | null;
  createdAt: number;
  /** The start of the prompt that it was made for. */
  task: string | null;
  /** Worktrees that were given one prompt share this. */
  comparison: string | null;
  /** `incomplete`: its set-up is under way or has failed. */
  phase: 'incomplete' | 'ready' | 'removed';
  /** What is being done to it now. */
  busy: { action: WorktreeAction; step: string } | null;
  /** Why the last action failed. */
  problem: string | null;
  /** The end of what the running or failed command printed. */
  output: string;
  /** What its set-up left out. */
  notes: string[];
  /** Launches that have not happened, because it was not ready. */
  waiting: { key: string; agent: string; prompt: string | null }[];
  pullRequest: string | null;
  /** Until then, at least, its removal can be undone. */
  undoUntil: number | null;
}

/** The first few of a list, which may be very long. */
export interface Sample {
  total: number;
  items: string[];
}

/** What a worktree holds that is nowhere else. */
export interface Inventory {
  /** `unreadable`: the folder is there, but git cannot tell what is in it. */
  folder: 'present' | 'missing' | 'unreadable';
  /** Git's words, if it is unreadable. */
  fault: string | null;
  /** The one that is checked out now, or null if none is. */
  branch: string | null;
  /** Commits that are on no remote and not in the base branch, those of submodules included. */
  unpushed: Sample;
  edited: Sample;
  untracked: Sample;
  ignored: Sample;
  conflicts: Sample;
  /** A merge, rebase or the like that is under way. */
  midway: string | null;
  /** How many commits the base branch lacks. */
  unmerged: number;
  /** Removal would delete the branch that Reins made, since the base has all of its commits. */
  deletesBranch: boolean;
  /** The titles of its running sessions. */
  running: string[];
  teardown: string[];
  /** Why the project's own commands would not run. */
  settingsNotice: string | null;
  hasGh: boolean;
  /** Stands for all of the above. */
  digest: string;
}

const worktreeName = z
  .string()
  .normalize()
  .check(({ value: input, issues }) => {
    const message = worktreeNameProblem(input);
    if (message) issues.push({ code: 'custom', input, message });
  });

/** What a launch may say about its worktree. */
export const WORKTREE_LAUNCH = {
  /** Launches in the project's worktree of this name, which is made and set up if there is none. */
  worktree: worktreeName.optional(),
  /** Always makes one, and adds a number to a name that is taken. */
  newWorktree: z.boolean().optional(),
  /** The local branch that a new one starts from. The default is that of the working folder. */
  base: worktreeName.optional(),
  comparison: id.optional(),
};

const message = z
  .string()
  .max(60_000)
  .regex(/^[^\0]*$/, 'The text cannot hold a NUL byte');

/** A worktree is named by its id. */
export const WORKTREE_API = {
  'worktrees.inspect': method<Inventory>()({ id }),
  /** Copies files and runs the set-up commands again, as the settings are now. */
  'worktrees.setUp': method()({ id }),
  /** Ends the set-up or teardown command that is running. */
  'worktrees.cancel': method()({ id }),
  /** Carries out a launch that waits, even if the set-up has failed. */
  'worktrees.start': method<Session>()({ id, key: id, consent, size: size.optional() }),
  /** Commits every edit and untracked file. */
  'worktrees.commit': method()({ id, message: message.trim().min(1, 'A commit needs a message') }),
  /** With any conflict, nothing changes, and the files are named. */
  'worktrees.merge': method<{ conflicts: string[] }>()({ id }),
  /** Pushes the branch, and gives the address of its open pull request, which is made if there is none. */
  'worktrees.pullRequest': method<string>()({
    id,
    title: message.trim().optional(),
    body: message.optional(),
    draft: z.boolean().default(false),
  }),
  /** `seen` is the digest of the inventory that the user was shown. Any other is refused. */
  'worktrees.remove': method()({ id, seen: id, skipTeardown: z.boolean().default(false) }),
  'worktrees.restore': method()({ id }),
  /** Deletes a removed worktree's files for good. */
  'worktrees.purge': method()({ id }),
};

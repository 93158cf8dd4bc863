import type { ApiInput } from '../../shared/api.ts';

/* These shapes are stored. Changing one takes a migration. */

export type WaitingLaunch = Omit<ApiInput<'sessions.launch'>, 'consent' | 'size'> & { key: string };

/** What a removal put aside, beside the folder. */
export interface Removal {
  at: number;
  /** The checkout's own folder in the repository, which holds its index, HEAD and submodules. */
  gitDir: string | null;
  /** The branch that was checked out, and its commit. */
  branch: string | null;
  head: string | null;
  hadFolder: boolean;
}

export interface WorktreeRecord {
  id: string;
  projectId: string;
  host: string | null;
  name: string;
  branch: string;
  /** Reins made the branch, and so may delete it once it is merged. */
  ownsBranch: boolean;
  /** The repository's shared `.git` folder. */
  commonDir: string;
  /** Null until git has made the checkout. */
  gitDir: string | null;
  /** No other worktree gets this folder, even after a purge, so no session can resume in another's files. */
  root: string;
  path: string;
  base: { branch: string | null; commit: string };
  createdAt: number;
  task: string | null;
  comparison: string | null;
  /** It has been set up, or the user has chosen to do without. */
  isPrepared: boolean;
  removal: Removal | null;
  /** Its files are gone. The record stays to say whose its conversations were. */
  isPurged: boolean;
  problem: string | null;
  output: string;
  notes: string[];
  waiting: WaitingLaunch[];
  pullRequest: string | null;
}

/** All that an action needs, to be carried on or judged after a crash. */
export type WorktreeDetail =
  | { action: 'prepare'; copy: string[]; commands: string[] }
  | { action: 'commit'; head: string }
  | { action: 'merge'; tip: string }
  | { action: 'pull-request' }
  | { action: 'remove'; commands: string[]; removal: Removal | null }
  | { action: 'restore' }
  | { action: 'purge' };

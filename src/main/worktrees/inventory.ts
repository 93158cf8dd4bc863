import { join } from 'node:path';
import { isDisconnection, messageOf, ReinsError } from '../../shared/errors.ts';
import { visibleText } from '../../shared/inbox.ts';
import type { Inventory, Sample } from '../../shared/worktree-api.ts';
import { type Machine, runScript } from '../machines/machine.ts';
import { gitDirOf } from '../projects/linked-worktree.ts';
import { Checkout } from './checkout.ts';
import type { WorktreeRecord } from './records.ts';

const MAX_LISTED = 200;
const STATUS = [
  'status',
  '--porcelain',
  '-z',
  '--no-renames',
  '--untracked-files=all',
  '--ignore-submodules=none',
];
const LOG = ['log', '--no-show-signature', '--ignore-missing', '-z'];
const CONFLICT = /^(U.|.U|AA|DD)/;

const MIDWAY = `cd "$1" || exit
for mark in rebase-merge:rebase rebase-apply:rebase MERGE_HEAD:merge CHERRY_PICK_HEAD:cherry-pick REVERT_HEAD:revert; do
  [ ! -e "\${mark%:*}" ] || { printf %s "\${mark#*:}"; break; }
done`;

/** What git can tell of the files in a checkout. */
interface Files {
  edited: string[];
  untracked: string[];
  ignored: string[];
  conflicts: string[];
}

export interface Contents extends Files {
  branch: string | null;
  head: string | null;
  midway: string | null;
  /** A worktree has its own copy of each submodule's repository, so these are nowhere else. */
  submoduleCommits: string[];
}

const NOTHING: Contents = {
  ...{ edited: [], untracked: [], ignored: [], conflicts: [], submoduleCommits: [] },
  ...{ branch: null, head: null, midway: null },
};

async function filesIn(checkout: Checkout, prefix = ''): Promise<Files> {
  const files: Files = { edited: [], untracked: [], ignored: [], conflicts: [] };
  for (const entry of await checkout.list([...STATUS, '--ignored=matching'])) {
    const tracked = CONFLICT.test(entry) ? files.conflicts : files.edited;
    const list = entry.startsWith('?') ? files.untracked : entry.startsWith('!') ? files.ignored : tracked;
    list.push(prefix + entry.slice(3));
  }
  return files;
}

/** It rejects unless the folder is still the worktree: git would otherwise answer for some repository above it. */
export async function readContents(machine: Machine, { root, base }: WorktreeRecord): Promise<Contents> {
  const gitDir = await gitDirOf(machine, root);
  if (!gitDir)
    throw new ReinsError('refused', `${root} is gone, or is no longer a worktree of the repository.`);
  const checkout = new Checkout(machine, root);
  const each = ['submodule', '--quiet', 'foreach', '--recursive', `printf '%s\\0' "$displaypath"`];
  const [files, { branch, commit }, midway, submodules] = await Promise.all([
    filesIn(checkout),
    checkout.head(),
    runScript(machine, MIDWAY, [gitDir]),
    machine.resolve(join(root, '.gitmodules')).then((found) => (found ? checkout.list(each) : [])),
  ]);
  const contents: Contents = {
    ...files,
    branch,
    head: commit,
    midway: midway.toString() || null,
    submoduleCommits: [],
  };
  for (const path of submodules) {
    const submodule = new Checkout(machine, join(root, path));
    const pinned = await checkout.commitOf(`${base.commit}:${path}`);
    const own = ['--format=%h %s', '--all', '--not', '--remotes', '--tags', ...(pinned ? [pinned] : [])];
    const [inner, commits] = await Promise.all([
      filesIn(submodule, `${path}/`),
      submodule.list([...LOG, ...own]),
    ]);
    for (const kind of ['edited', 'untracked', 'ignored', 'conflicts'] as const)
      contents[kind] = contents[kind].concat(inner[kind]);
    contents.submoduleCommits = contents.submoduleCommits.concat(commits.map((line) => `${path}: ${line}`));
  }
  return contents;
}

/** Whether Reins made the branch, no other checkout has it, and the base branch holds all of its commits. */
export async function isSpent(machine: Machine, record: WorktreeRecord): Promise<boolean> {
  const repository = Checkout.ofGitDir(machine, record.commonDir);
  const branches = await repository.branches();
  const own = branches.get(record.branch);
  if (!record.ownsBranch || !own || (own.checkout && own.checkout !== record.root)) return false;
  const base = branches.get(record.base.branch ?? '');
  return base !== undefined && repository.holds(base.commit, own.commit);
}

const sample = (all: string[]): Sample => ({
  total: all.length,
  items: all.slice(0, MAX_LISTED).map((item) => visibleText(item).replaceAll('\n', '\\n')),
});

type Held = Omit<Inventory, 'running' | 'teardown' | 'settingsNotice' | 'hasGh' | 'digest'>;

/** Never fails for a damaged worktree or repository, which must still be removable. `whole` has nothing cut off. */
export async function takeInventory(
  machine: Machine,
  record: WorktreeRecord,
): Promise<{ held: Held; whole: object }> {
  let fault: string | null = null;
  const or =
    <Value>(fallback: Value) =>
    (error: unknown) => {
      if (isDisconnection(error)) throw error;
      fault ??= visibleText(messageOf(error));
      return fallback;
    };
  const isThere = await machine.resolve(record.root);
  const [contents, deletesBranch] = await Promise.all([
    isThere ? readContents(machine, record).catch(or(NOTHING)) : NOTHING,
    isSpent(machine, record).catch(or(false)),
  ]);
  const repository = Checkout.ofGitDir(machine, record.commonDir);
  const { branch, commit } = record.base;
  const tips = [`refs/heads/${record.branch}`, ...(contents.head ? [contents.head] : [])];
  const range = [...tips, '--not', branch === null ? commit : `refs/heads/${branch}`];
  const [unpushed, unmerged] = await Promise.all([
    repository.list([...LOG, '--format=%h %s', ...range, '--remotes', '--']).catch(or([])),
    repository.text(['rev-list', '--count', '--ignore-missing', ...range, '--']).catch(or('0')),
  ]);
  const held: Held = {
    folder: !isThere ? 'missing' : fault ? 'unreadable' : 'present',
    fault,
    branch: contents.branch,
    unpushed: sample([...unpushed, ...contents.submoduleCommits]),
    edited: sample(contents.edited),
    untracked: sample(contents.untracked),
    ignored: sample(contents.ignored),
    conflicts: sample(contents.conflicts),
    midway: contents.midway,
    unmerged: Number(unmerged),
    deletesBranch,
  };
  return { held, whole: { folder: held.folder, contents, unpushed } };
}

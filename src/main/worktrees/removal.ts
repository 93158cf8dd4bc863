import { join } from 'node:path';
import { isDisconnection, ReinsError } from '../../shared/errors.ts';
import { type Machine, runScript } from '../machines/machine.ts';
import { gitDirOf, isEntryOf } from '../projects/linked-worktree.ts';
import { type Doing, stateFolder } from './actions.ts';
import { Checkout, SLOW } from './checkout.ts';
import { isSpent } from './inventory.ts';
import { firstFree } from './place.ts';
import type { Removal, WorktreeDetail, WorktreeRecord } from './records.ts';

/*
 * A removal is two renames: of the folder, and of git's entry for it. Nothing is copied or deleted, so an undo
 * gives back every byte, the index, a merge under way and the repositories of submodules.
 */

/** Renames `$1` to `$2` and `$3` to `$4`, both or neither. What is not there has been renamed before. */
const RENAME_BOTH = `move() {
  [ -e "$1" ] || return 0
  [ ! -e "$2" ] || rmdir "$2" 2>/dev/null || { echo "$2 is in the way. Move it, and try again." >&2; return 1; }
  mkdir -p "\${2%/*}" && mv "$1" "$2"
}
move "$1" "$2" || exit
move "$3" "$4" || { move "$2" "$1"; exit 1; }`;

/** The rename keeps a half-deleted folder from being restored. Some tools leave folders read-only. */
const DELETE = `[ ! -e "$1/removed" ] || mv "$1/removed" "$1/deleting" || exit
rm -rf "$@" 2>/dev/null || { chmod -R u+rwX "$1"; rm -rf "$@"; }`;

const PINS = ['head', 'merge', 'index'] as const;
const pinOf = ({ id }: WorktreeRecord, pin: string) => `refs/reins/removed/${id}/${pin}`;
const asideFolder = (record: WorktreeRecord) => join(stateFolder(record), 'removed');
/** As deep as an entry, so that its relative way to the repository still holds. */
const asideEntry = ({ commonDir, id }: WorktreeRecord) => join(commonDir, 'reins-removed', id);

async function entryOf(machine: Machine, { root, gitDir }: WorktreeRecord): Promise<string | null> {
  const isOurs = gitDir !== null && (await isEntryOf(machine, gitDir, root));
  return isOurs ? gitDir : ((await gitDirOf(machine, root)) ?? null);
}

export async function requireUnlocked(machine: Machine, record: WorktreeRecord): Promise<void> {
  const gitDir = await entryOf(machine, record);
  // Before its checkout has ended, the lock is git's own.
  if (gitDir && record.gitDir && (await machine.resolve(join(gitDir, 'locked'))))
    throw new ReinsError(
      'refused',
      `The worktree is locked. Run "git worktree unlock ${record.root}" first.`,
    );
}

/** Keeps git from collecting what only this worktree refers to. */
async function pin(machine: Machine, record: WorktreeRecord): Promise<Removal> {
  const gitDir = await entryOf(machine, record);
  const removal = { at: Date.now(), gitDir, hadFolder: !!(await machine.resolve(record.root)) };
  if (gitDir === null) return { ...removal, branch: null, head: null };
  const entry = Checkout.ofGitDir(machine, gitDir);
  const [{ branch, commit: head }, merge, tree] = await Promise.all([
    entry.head(),
    entry.commitOf('MERGE_HEAD'),
    // There is none while the index is locked or in conflict. The files themselves are kept either way.
    entry.try(['write-tree'], SLOW),
  ]);
  const objects = { head, merge, index: tree.stdout.toString().trim() };
  const input = PINS.map((each) =>
    objects[each] ? `update ${pinOf(record, each)} ${objects[each]}\n` : '',
  ).join('');
  await entry.text(['update-ref', '--stdin'], { input });
  if (
    head &&
    branch === null &&
    !(await entry.text(['for-each-ref', '--count=1', `--contains=${head}`, 'refs/heads']))
  ) {
    const branches = await entry.branches();
    await entry.text(['branch', firstFree(`${record.branch}-detached`, (name) => branches.has(name)), head]);
  }
  return { ...removal, branch, head };
}

export async function remove(
  doing: Doing,
  detail: Extract<WorktreeDetail, { action: 'remove' }>,
  stopSessions: () => Promise<unknown>,
): Promise<void> {
  const { machine, record } = doing;
  let { removal } = detail;
  if (removal === null) {
    await stopSessions();
    await doing.run(detail.commands);
    doing.step('Removing');
    removal = await pin(machine, record);
    doing.remember({ ...detail, removal });
  }
  const renames = [record.root, asideFolder(record), removal.gitDir ?? '', asideEntry(record)];
  if (!record.removal) await runScript(machine, RENAME_BOTH, renames, SLOW);
  doing.save({ removal });
  // A launch that had passed its checks before the removal began may have started since.
  await stopSessions();
  try {
    if (await isSpent(machine, record))
      await Checkout.ofGitDir(machine, record.commonDir).text(['branch', '-D', record.branch]);
  } catch (error) {
    // A branch that stays does no harm.
    if (isDisconnection(error)) throw error;
  }
  if (!removal.hadFolder) await purge(doing);
}

/** The files and index belong to one commit, so a branch that has moved or is in use gives way to a new one. */
async function restoreBranch({ machine, record, save }: Doing, removal: Removal): Promise<void> {
  if (removal.branch === null || removal.head === null) return;
  const entry = Checkout.ofGitDir(machine, asideEntry(record));
  const branches = await entry.branches();
  const now = branches.get(removal.branch);
  let { branch } = removal;
  if (now && (now.commit !== removal.head || now.checkout)) {
    const note = `The branch ${branch} had moved or was in use, so the worktree is on a new one.`;
    branch = firstFree(`${branch}-restored`, (name) => branches.has(name));
    save({ branch, ownsBranch: true, removal: { ...removal, branch }, notes: [note] });
  }
  if (!branches.has(branch)) await entry.text(['branch', branch, removal.head]);
  await entry.text(['symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
}

async function unpin(machine: Machine, record: WorktreeRecord): Promise<void> {
  if (!(await machine.resolve(record.commonDir))) return;
  const input = PINS.map((each) => `delete ${pinOf(record, each)}\n`).join('');
  await Checkout.ofGitDir(machine, record.commonDir).text(['update-ref', '--stdin'], { input });
}

export async function restore(doing: Doing): Promise<void> {
  const { machine, record } = doing;
  const { removal } = record;
  if (removal) {
    if (!(await machine.resolve(asideFolder(record))) && !(await machine.resolve(record.root)))
      throw new ReinsError('refused', `Its files are no longer in ${asideFolder(record)}.`);
    if (await machine.resolve(asideEntry(record))) await restoreBranch(doing, removal);
    const renames = [asideFolder(record), record.root, asideEntry(record), removal.gitDir ?? ''];
    await runScript(machine, RENAME_BOTH, renames, SLOW);
    doing.save({ removal: null });
  }
  await unpin(machine, record);
}

export async function purge({ machine, record, save }: Doing): Promise<void> {
  await runScript(machine, DELETE, [stateFolder(record), asideEntry(record)], SLOW);
  await unpin(machine, record);
  save({ isPurged: true, task: null, waiting: [] });
}

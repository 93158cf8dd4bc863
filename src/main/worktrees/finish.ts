import { ReinsError } from '../../shared/errors.ts';
import { visibleText } from '../../shared/inbox.ts';
import { gitEnv } from '../git/git.ts';
import { type Machine, onHost, type RunOptions } from '../machines/machine.ts';
import type { Doing } from './actions.ts';
import { Checkout, SLOW } from './checkout.ts';
import type { Contents } from './inventory.ts';
import type { WorktreeRecord } from './records.ts';

const MAX_NAMED_FILES = 10;
const GH_LIMIT_MS = 120_000;
/** What git exits with for an option that it does not know. */
const WRONG_USAGE = 129;

const refuse = (why: string) => new ReinsError('refused', visibleText(why));
const some = (names: string[]) =>
  names.slice(0, MAX_NAMED_FILES).join(', ') + (names.length > MAX_NAMED_FILES ? ' and more' : '');

/** Gives the commit that it would follow. A merge whose conflicts are resolved is concluded by it. */
export function requireCommittable({ conflicts, midway, edited, untracked, branch, head }: Contents): string {
  if (conflicts.length > 0) throw refuse(`There are conflicts in ${some(conflicts)}. Resolve them first.`);
  if (midway && midway !== 'merge') throw refuse(`A ${midway} is under way in the worktree. End it first.`);
  if (branch === null || head === null) throw refuse('The worktree is on no branch. Switch to one first.');
  const nested = untracked.filter((path) => path.endsWith('/'));
  if (nested.length > 0)
    throw refuse(`${some(nested)} is a repository of its own. Ignore it, or add it as a submodule.`);
  if (!midway && edited.length + untracked.length === 0) throw refuse('There is nothing to commit.');
  return head;
}

/** Gives the branch and commit that hold all of the work. */
export function requireCommitted(contents: Contents): { branch: string; tip: string } {
  const { conflicts, midway, edited, untracked, submoduleCommits, branch, head } = contents;
  const loose = [...conflicts, ...edited, ...untracked];
  if (midway) throw refuse(`A ${midway} is under way in the worktree. End it first.`);
  if (loose.length > 0) throw refuse(`These are not committed, and would be left behind: ${some(loose)}.`);
  if (branch === null || head === null) throw refuse('The worktree is on no branch. Switch to one first.');
  if (submoduleCommits.length > 0)
    throw refuse(
      `Push these commits of submodules first, since only this worktree has them: ${some(submoduleCommits)}.`,
    );
  return { branch, tip: head };
}

export async function commit({ machine, record }: Doing, message: string): Promise<void> {
  const checkout = new Checkout(machine, record.root);
  await checkout.text(['add', '--all'], SLOW);
  await checkout.text(['commit', '--quiet', '--file=-'], { ...SLOW, input: message });
}

/**
 * The merge is made apart from any checkout, and the base is then only moved forward to it. So a conflict, a
 * crash or a commit made meanwhile cannot leave the user's folder in the middle of a merge.
 */
export async function merge({ machine, record }: Doing, branch: string, tip: string): Promise<string[]> {
  const checkout = new Checkout(machine, record.root);
  const name = record.base.branch;
  if (name === null) throw refuse(`The worktree came from no branch. Merge ${branch} with git.`);
  const base = (await checkout.branches()).get(name);
  if (!base) throw refuse(`Its base, the branch ${name}, is gone. Merge ${branch} with git.`);
  if (await checkout.holds(base.commit, tip)) return [];

  let merged = tip;
  if (!(await checkout.holds(tip, base.commit))) {
    const trial = await checkout.try(
      ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', base.commit, tip],
      SLOW,
    );
    const [tree = '', ...conflicts] = trial.stdout.toString().split('\0').filter(Boolean);
    if (trial.code === 1 && tree) return conflicts.length > 0 ? conflicts.map(visibleText) : ['its folders'];
    if (trial.code === WRONG_USAGE)
      throw refuse(
        `${name} has moved on, and git${onHost(machine)} is older than 2.38. Merge ${name} into the worktree first.`,
      );
    if (trial.code !== 0) throw refuse(trial.stderr.trim());
    const signs = (await checkout.try(['config', '--type=bool', 'commit.gpgSign'])).stdout.includes('true');
    const parents = ['-p', base.commit, '-p', tip];
    merged = await checkout.text(
      [
        'commit-tree',
        ...(signs ? ['-S'] : []),
        ...parents,
        '-m',
        `Merge branch '${branch}' into ${name}`,
        tree,
      ],
      SLOW,
    );
  }
  if (base.checkout) {
    const forward = [
      'merge',
      '--quiet',
      '--ff-only',
      '--no-squash',
      '--no-autostash',
      '--no-overwrite-ignore',
      merged,
    ];
    await new Checkout(machine, base.checkout).text(forward, SLOW);
  } else {
    // Unlike `update-ref`, this refuses a branch that is being rebased.
    await checkout.text(
      ['fetch', '--no-tags', '--no-recurse-submodules', '.', `${merged}:refs/heads/${name}`],
      SLOW,
    );
  }
  return [];
}

export async function findGh(machine: Machine): Promise<string | undefined> {
  await machine.login.settled();
  return (await machine.findProgram('gh', machine.login.env.PATH))?.path;
}

async function gh(machine: Machine, { root }: WorktreeRecord, args: string[], options?: RunOptions) {
  const env = await gitEnv(machine, { GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1', NO_COLOR: '1' });
  const argv = [(await findGh(machine)) ?? 'gh', 'pr', ...args];
  const { code, stdout, stderr } = await machine.run(argv, {
    ...options,
    cwd: root,
    from: { folder: root },
    env,
    timeoutMs: GH_LIMIT_MS,
  });
  return { url: code === 0 ? /^https?:\/\/[!-~]+$/m.exec(stdout.toString())?.[0] : undefined, stderr };
}

/** The open pull request of the branch that is checked out. */
export async function findPullRequest({ machine, record, save }: Doing): Promise<string | undefined> {
  const { url } = await gh(machine, record, [
    'view',
    '--json=state,url',
    '--jq=select(.state == "OPEN").url',
  ]);
  if (url) save({ pullRequest: url });
  return url;
}

/** As git chooses where to push, and else the only remote. */
async function pushRemote(checkout: Checkout, branch: string): Promise<string> {
  const remotes = (await checkout.text(['remote'])).split('\n').filter(Boolean);
  const format = '--format=%(push:remotename)';
  const configured = await checkout.text(['for-each-ref', format, `refs/heads/${branch}`]);
  const remote =
    [configured, 'origin'].find((name) => remotes.includes(name)) ?? (remotes.length === 1 && remotes[0]);
  if (remote) return remote;
  throw refuse('The repository has no remote to push to. Add one named origin, or set remote.pushDefault.');
}

export interface PullRequest {
  title?: string | undefined;
  body?: string | undefined;
  draft: boolean;
}

export async function openPullRequest(
  doing: Doing,
  branch: string,
  { title, body, draft }: PullRequest,
): Promise<string> {
  const { machine, record } = doing;
  const checkout = new Checkout(machine, record.root);
  const remote = await pushRemote(checkout, branch);
  await checkout.text(
    ['push', '--quiet', '--set-upstream', '--', remote, `refs/heads/${branch}:refs/heads/${branch}`],
    SLOW,
  );
  doing.step('Opening the pull request');
  const open = await findPullRequest(doing);
  if (open) return open;
  const flags = [
    ...(record.base.branch === null ? [] : [`--base=${record.base.branch}`]),
    title ? `--title=${title}` : '--fill',
    ...(title || body ? ['--body-file=-'] : []),
    ...(draft ? ['--draft'] : []),
  ];
  const { url, stderr } = await gh(machine, record, ['create', ...flags], { input: body });
  if (!url)
    throw refuse(`${branch} was pushed to ${remote}, but gh opened no pull request: ${stderr.trim()}`);
  doing.save({ pullRequest: url });
  return url;
}

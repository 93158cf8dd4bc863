import { join, resolve } from 'node:path';
import type { ApiInput } from '../../shared/api.ts';
import { ReinsError } from '../../shared/errors.ts';
import type { Project } from '../../shared/model.ts';
import { nameFrom } from '../../shared/worktree-names.ts';
import { type Machine, onHost, runScript } from '../machines/machine.ts';
import { plainLine } from '../status/plain-text.ts';
import { newId } from '../system/tokens.ts';
import { Checkout } from './checkout.ts';
import type { WorktreeRecord } from './records.ts';
import type { WorktreeTable } from './table.ts';

const MAX_TASK_LENGTH = 300;
const MAX_WORKTREES = 200;

/** Private, because ignored files with keys in them are copied here. It prints the real path and every entry. */
const MAKE_HOME = `umask 077; mkdir -p "$1" && cd -P "$1" && printf '%s\\0' "$PWD" *`;

export type WorktreeRequest = Pick<
  ApiInput<'sessions.launch'>,
  'newWorktree' | 'base' | 'comparison' | 'prompt'
>;

export function firstFree(wanted: string, isTaken: (name: string) => boolean): string {
  let name = wanted;
  for (let count = 2; isTaken(name); count++) name = `${wanted}-${count}`;
  return name;
}

/** Chooses a new worktree's name, branch, base and folder, or says why the repository can have none. */
export async function placeWorktree(
  { machine, table, project, cwd }: { machine: Machine; table: WorktreeTable; project: Project; cwd: string },
  wanted: string,
  request: WorktreeRequest,
): Promise<WorktreeRecord> {
  const refuse = (why: string) => new ReinsError('refused', why);
  const siblings = table.all().filter(({ projectId }) => projectId === project.id);
  if (siblings.filter(({ removal }) => !removal).length >= MAX_WORKTREES)
    throw refuse(`"${project.name}" has ${MAX_WORKTREES} worktrees, which is the most. Remove one first.`);

  const main = new Checkout(machine, project.path);
  // Any other working folder may be a submodule, whose branches are not the project's.
  const from = new Checkout(machine, table.around({ host: project.host, path: cwd })?.root ?? project.path);
  const where = await main.try(['rev-parse', '--git-common-dir', '--show-prefix']);
  if (where.code !== 0)
    throw refuse(
      `A worktree needs a git repository. In ${project.path}${onHost(machine)}: ${where.stderr.trim()}`,
    );
  const [common = '', prefix = ''] = where.stdout.toString().split('\n');
  const [branches, head] = await Promise.all([main.branches(), from.head()]);

  const branch = request.base ?? head.branch;
  const commit = request.base === undefined ? head.commit : branches.get(request.base)?.commit;
  if (!commit) {
    throw refuse(
      request.base === undefined
        ? `"${project.name}" has no commit yet, and a worktree starts from one. Make a first commit.`
        : `"${project.name}" has no branch "${request.base}".`,
    );
  }
  if (prefix && !(await main.succeeds(['cat-file', '-e', `${commit}:${prefix}`])))
    throw refuse(`The project's folder, ${prefix}, is not in ${branch ?? commit}. Commit it first.`);

  const clashWith = (name: string) =>
    branches.keys().find((other) => other.startsWith(`${name}/`) || name.startsWith(`${other}/`));
  const isTaken = (name: string) =>
    branches.keys().some((other) => `${other}/`.toLowerCase().startsWith(`${name}/`.toLowerCase())) ||
    siblings.some((other) => other.name === name);
  const name = request.newWorktree ? firstFree(wanted, isTaken) : wanted;
  const existing = branches.get(name);
  if (clashWith(name)) throw refuse(`Git cannot have a branch "${name}" beside "${clashWith(name)}".`);
  if (existing?.checkout)
    throw refuse(`The branch "${name}" is checked out in ${existing.checkout}. Choose another name.`);
  if (branch === name) throw refuse(`The branch "${name}" cannot be its own base. Choose another name.`);

  const wantedHome =
    table.homesOf(project.id).at(-1) ??
    join(
      machine.home,
      '.reins',
      'worktrees',
      `${nameFrom(project.name, 'project')}-${project.id.slice(0, 6)}`,
    );
  const [home = '', ...entries] = (await runScript(machine, MAKE_HOME, [wantedHome])).toString().split('\0');
  const folder = firstFree(
    name.replaceAll('/', '-').toLowerCase(),
    (each) => entries.includes(each) || !!table.around({ host: project.host, path: join(home, each) }),
  );
  const root = join(home, folder);
  return {
    ...{ id: newId(), projectId: project.id, host: project.host, name, root, path: resolve(root, prefix) },
    branch: name,
    ownsBranch: !existing,
    commonDir: resolve(project.path, common),
    gitDir: null,
    base: { branch, commit },
    createdAt: Date.now(),
    task: request.prompt ? plainLine(request.prompt, MAX_TASK_LENGTH) : null,
    comparison: request.comparison ?? null,
    isPrepared: false,
    removal: null,
    isPurged: false,
    problem: null,
    output: '',
    notes: [],
    waiting: [],
    pullRequest: null,
  };
}

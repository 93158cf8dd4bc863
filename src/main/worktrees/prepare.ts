import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ReinsError } from '../../shared/errors.ts';
import { visibleText } from '../../shared/inbox.ts';
import { runScript } from '../machines/machine.ts';
import { gitDirOf } from '../projects/linked-worktree.ts';
import { Turns } from '../system/turns.ts';
import { type Doing, stateFolder } from './actions.ts';
import { Checkout, SLOW } from './checkout.ts';

const MAX_COPIED_FILES = 1000;
/** How long a checkout that an earlier host began is given to end. */
const ORPHAN_WAIT_MS = 30_000;
const ORPHAN_LOOK_MS = 200;

/** It overwrites nothing, and writes through no link. A copy gets its name only once it is whole. */
const COPY = `from=$1 draft=$3/copy; mkdir -p "$3" && cd -P "$2" || exit; shift 3
for file; do
  [ ! -e "./$file" ] && [ ! -L "./$file" ] || continue
  above=./$file
  while above=\${above%/*}; [ "$above" != . ]; do [ ! -L "$above" ] || { echo "$above is a link in the worktree." >&2; exit 1; }; done
  to=./$file
  rm -f "$draft" && mkdir -p "\${to%/*}" && cp -pPR "$from/$file" "$draft" && mv "$draft" "$to" || exit
done`;

/** Git reads every worktree's entry while it adds one, and fails on one that is half written. */
const additions = new Turns();

async function checkOut({ machine, record, projectPath, save }: Doing): Promise<void> {
  const { branch, root, base, commonDir } = record;
  const repository = new Checkout(machine, projectPath);
  if (!(await machine.resolve(root))) {
    await additions.take(`${record.host}:${commonDir}`, async () => {
      const isMade = await repository.commitOf(`refs/heads/${branch}`);
      const what = isMade ? [root, branch] : ['-b', branch, root, base.commit];
      // A sandbox can be given only what exists.
      if (machine.enclosure({ folder: projectPath }).length > 0)
        await runScript(machine, 'mkdir "$1"', [root]);
      const options = { ...SLOW, writable: [root, join(commonDir, 'worktrees')] };
      await repository.text(['-c', 'checkout.workers=0', 'worktree', 'add', '--quiet', ...what], options);
    });
  }
  // Git keeps a worktree locked until its files are all there.
  for (let waited = 0; waited <= ORPHAN_WAIT_MS; waited += ORPHAN_LOOK_MS) {
    const gitDir = await gitDirOf(machine, root);
    if (gitDir && !(await machine.resolve(join(gitDir, 'locked')))) return save({ gitDir });
    await sleep(ORPHAN_LOOK_MS);
  }
  throw new ReinsError('refused', 'Its checkout was cut short. Remove the worktree, and launch again.');
}

/** Gives a note on whatever it leaves out. */
async function copyIgnored(doing: Doing, patterns: string[]): Promise<string[]> {
  const { machine, record, projectPath } = doing;
  const project = new Checkout(machine, projectPath);
  const pathspecs = patterns.flatMap((pattern) => [
    `:(glob)${pattern}`,
    `:(glob)${pattern.replace(/\/$/, '')}/**`,
  ]);
  const listed = await project.list([
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--',
    ...pathspecs,
  ]);
  // A name that ends in a slash is a repository of its own.
  const found = listed.filter((path) => !path.endsWith('/'));
  if (found.length === 0) return [`No ignored file matches ${patterns.join(', ')}, so none was copied.`];
  if (found.length > MAX_COPIED_FILES) {
    throw new ReinsError(
      'refused',
      `worktrees.copy matches ${found.length} files, and the most is ${MAX_COPIED_FILES}. Copy them with a set-up command.`,
    );
  }
  // The rule that ignores a file may be uncommitted, and a commit in the worktree would then take the file along.
  const asking = { input: found.map((path) => `./${path}\0`).join('') };
  const answer = await new Checkout(machine, record.path).try(['check-ignore', '-z', '--stdin'], asking);
  if (answer.code > 1) throw new ReinsError('refused', `Files could not be copied. ${answer.stderr.trim()}`);
  const ignored = new Set(answer.stdout.toString().split('\0'));
  const { copied = [], left = [] } = Object.groupBy(found, (path) =>
    ignored.has(`./${path}`) ? 'copied' : 'left',
  );
  await runScript(machine, COPY, [projectPath, record.path, stateFolder(record), ...copied], SLOW);
  return left.length > 0
    ? [`Not copied, because git would not ignore it in the worktree: ${left.join(', ')}`]
    : [];
}

/** Every step is skipped or followed if it has been started before, so this also carries on after a crash. */
export async function prepare(
  doing: Doing,
  { copy, commands }: { copy: string[]; commands: string[] },
): Promise<void> {
  const { machine, record } = doing;
  if (record.gitDir === null) await checkOut(doing);
  const hasSubmodules = await machine.resolve(join(record.root, '.gitmodules'));
  if (hasSubmodules && !record.isPrepared) {
    doing.step('Checking out submodules');
    const checkout = new Checkout(machine, record.root);
    // Without `--init`, it takes only the submodules that the user has in the project itself.
    await checkout.text(['submodule', '--quiet', 'update'], SLOW);
    await checkout.text(['submodule', '--quiet', 'foreach', 'git submodule update --init --recursive'], SLOW);
  }
  if (copy.length > 0) doing.step('Copying ignored files');
  const notes = copy.length > 0 ? await copyIgnored(doing, copy) : [];
  await doing.run(commands);
  doing.save({ isPrepared: true, notes: notes.map(visibleText) });
}

import type { Command } from 'commander';
import { formatAddress } from '../../shared/address.ts';
import { ReinsError } from '../../shared/errors.ts';
import { visibleText } from '../../shared/inbox.ts';
import type { Inventory, Worktree } from '../../shared/worktree-api.ts';
import {
  conflictWords,
  hasLooseWork,
  inventoryLines,
  removalEffects,
  standingOf,
  UNDO_DAYS,
  worktreeAround,
} from '../../shared/worktree-words.ts';
import { currentProject, tellIfIgnored } from './current-project.ts';
import { type Api, withAnyHost } from './host.ts';
import { start } from './launch-commands.ts';
import { withLogin } from './login.ts';
import { print, printJson, printTable, remark } from './output.ts';
import { confirm } from './questions.ts';
import { withProgress } from './worktree-progress.ts';

interface Options {
  project?: string;
  json?: boolean;
  yes?: boolean;
  message?: string;
  title?: string;
  body?: string;
  draft?: boolean;
  skipTeardown?: boolean;
}

type Act = (api: Api, worktree: Worktree, options: Options) => Promise<unknown>;

async function worktreesOf(api: Api, name: string | undefined) {
  const { projects, worktrees } = await api.call('state.get', {});
  const project = projects.find((each) => name === each.id || name === each.name);
  if (name !== undefined && !project) throw new ReinsError('not-found', `There is no project "${name}".`);
  return { projects, worktrees: worktrees.filter(({ projectId }) => !project || projectId === project.id) };
}

/** A name that several projects have means the current one's. Of several with one name, the latest counts. */
async function findWorktree(
  api: Api,
  name: string | undefined,
  project: string | undefined,
  wantsRemoved = false,
): Promise<Worktree> {
  const { worktrees } = await worktreesOf(api, project);
  if (name === undefined) {
    const here = worktreeAround(worktrees, { host: null, cwd: process.cwd() });
    if (here) return here;
    throw new ReinsError('invalid', 'Name a worktree, or run this inside one. See "reins worktree ls".');
  }
  let named = worktrees.filter((each) => each.name === name.normalize() || each.id === name);
  if (new Set(named.map(({ projectId }) => projectId)).size > 1) {
    const current = await currentProject(api);
    named = named.filter(({ projectId }) => projectId === current);
    if (named.length === 0)
      throw new ReinsError('invalid', `Several projects have "${name}". Pass --project.`);
  }
  const found = named.findLast(({ phase }) => (phase === 'removed') === wantsRemoved) ?? named.at(-1);
  if (found) return found;
  throw new ReinsError('not-found', `There is no worktree "${name}". See "reins worktree ls".`);
}

function printInventory(inventory: Inventory): void {
  for (const lines of inventoryLines(inventory)) print(lines);
}

async function list({ project, json }: Options): Promise<void> {
  const { projects, worktrees } = await withAnyHost((api) => worktreesOf(api, project));
  if (json) return printJson(worktrees);
  const nameOf = ({ projectId }: Worktree) => projects.find(({ id }) => id === projectId)?.name ?? '';
  const placeOf = (worktree: Worktree) =>
    worktree.undoUntil === null
      ? formatAddress(worktree)
      : `can be restored until ${new Date(worktree.undoUntil).toLocaleString()}`;
  printTable([
    ['NAME', 'PROJECT', 'BASE', 'STATE', 'PATH'],
    ...worktrees.map((each) => [each.name, nameOf(each), each.base ?? '-', standingOf(each), placeOf(each)]),
  ]);
}

const show: Act = async (api, worktree, { json }) => {
  const { id, name, phase, problem, output, notes, waiting, pullRequest } = worktree;
  const inventory = phase === 'removed' ? null : await api.call('worktrees.inspect', { id });
  if (json) return printJson({ ...worktree, inventory });
  const standing = inventory?.folder === 'missing' ? 'Its folder is gone' : standingOf(worktree);
  const launches = waiting.map(({ agent, prompt }) => `Waiting to start ${agent}: ${prompt ?? 'no prompt'}`);
  const lines = [`${name}: ${standing}`, formatAddress(worktree), pullRequest, ...notes, output, problem];
  print(visibleText([...lines, inventory?.fault, ...launches].filter(Boolean).join('\n')));
  if (inventory) printInventory(inventory);
};

const remove: Act = async (api, worktree, { yes, skipTeardown }) => {
  const { id, name } = worktree;
  const inventory = await api.call('worktrees.inspect', { id });
  printInventory(inventory);
  print(
    visibleText(
      removalEffects(worktree, skipTeardown ? { ...inventory, teardown: [] } : inventory).join('\n'),
    ),
  );
  if (!yes) await confirm(`Remove ${name}?`, 'Nothing was removed.');
  await api.call('worktrees.remove', { id, seen: inventory.digest, skipTeardown });
  print(inventory.folder === 'missing' ? 'Removed.' : `Removed. To undo it: reins worktree restore ${name}`);
};

/** With a message, whatever is not yet committed is committed first. */
async function commitFirst(api: Api, id: string, message: string | undefined): Promise<void> {
  if (message === undefined) return;
  if (hasLooseWork(await api.call('worktrees.inspect', { id })))
    await api.call('worktrees.commit', { id, message });
}

const merge: Act = async (api, worktree, { message }) => {
  await commitFirst(api, worktree.id, message);
  const { conflicts } = await api.call('worktrees.merge', { id: worktree.id });
  if (conflicts.length === 0) return print(`${worktree.base} has all of ${worktree.name}.`);
  const next = `Merge ${worktree.base} into the worktree, or have its agent do so, and try again.`;
  throw new ReinsError('refused', `${conflictWords(worktree, conflicts)} ${next}`);
};

export function addWorktreeCommands(program: Command): void {
  const group = program.command('worktree').description('list, finish, remove and restore worktrees');
  group
    .command('ls', { isDefault: true })
    .description('list the worktrees')
    .option('--project <name>', "only this project's")
    .option('--json', 'print JSON')
    .action(list);

  const named = (name: string, description: string) =>
    group
      .command(name)
      .description(description)
      .argument('[worktree]', 'the default is the one that holds the current folder')
      .option('--project <name>', 'for a name that several projects have');
  const add = (name: string, description: string, act: Act, wantsRemoved = false) =>
    named(name, description).action((given: string | undefined, options: Options) =>
      withLogin(async (api) => {
        const worktree = await findWorktree(api, given, options.project, wantsRemoved);
        await withProgress(
          api,
          ({ id }) => id === worktree.id,
          () => act(api, worktree, options),
        );
      }),
    );
  const message = [
    '-m, --message <text>',
    'first commit whatever is not committed, with this message',
  ] as const;

  add('show', 'print its state, and the commits and files that only it has', show).option(
    '--json',
    'print JSON',
  );
  add('setup', 'copy its ignored files and run its set-up commands again', async (api, { id, projectId }) => {
    await tellIfIgnored(api, projectId);
    await api.call('worktrees.setUp', { id });
  });
  add('cancel', 'end its running set-up or teardown command', (api, { id }) =>
    api.call('worktrees.cancel', { id }),
  );
  named('start', 'carry out the launches that wait for it, and print their ids')
    .option('--yes', "accept that the CLI's nearest mode grants more than the policy")
    .action(async (given: string | undefined, { project, yes }: Options) => {
      const { id, name, waiting } = await withAnyHost((api) => findWorktree(api, given, project));
      if (waiting.length === 0) throw new ReinsError('refused', `No launch waits for "${name}".`);
      for (const { key } of waiting)
        await start(yes, (api, consent) => api.call('worktrees.start', { id, key, consent }));
    });
  add('commit', 'commit every edit and untracked file', (api, { id }, { message = '' }) =>
    api.call('worktrees.commit', { id, message }),
  ).requiredOption('-m, --message <text>', "the commit's message");
  add('merge', 'merge it into the branch that it came from', merge).option(...message);
  add('pr', 'push it, open a pull request with gh, and print its address', async (api, { id }, options) => {
    const { title, body, draft } = options;
    await commitFirst(api, id, options.message);
    print(await api.call('worktrees.pullRequest', { id, title, body, draft }));
  })
    .option(...message)
    .option('--title <text>', 'the default comes from the commits')
    .option('--body <text>')
    .option('--draft');
  add('rm', `list what only it has, and remove it; this can be undone for ${UNDO_DAYS} days`, remove)
    .option('--yes', 'remove it without asking')
    .option('--skip-teardown', "do not run the project's teardown commands");
  const restore: Act = async (api, { id, path, host }) => {
    await api.call('worktrees.restore', { id });
    print(formatAddress({ host, path }));
    remark('Its set-up was not run again. "reins worktree setup" does that.');
  };
  add('restore', 'undo its removal, and print its folder', restore, true);
  const purge: Act = async (api, { id, name, phase }, { yes }) => {
    if (!yes && phase === 'removed')
      await confirm(`Delete the files of ${name} for good?`, 'Nothing was deleted.');
    await api.call('worktrees.purge', { id });
  };
  add('purge', "delete a removed worktree's files now, for good", purge, true).option(
    '--yes',
    'do so without asking',
  );
}

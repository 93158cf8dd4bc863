import { type Command, InvalidArgumentError, Option } from 'commander';
import { type ChangeScope, FILES_ONLY, nameOfStep, REWIND_VERBS } from '../../shared/changes.ts';
import type { RewindPlan, RewindTarget } from '../../shared/changes-api.ts';
import { counted } from '../../shared/counted.ts';
import { ago } from '../../shared/elapsed.ts';
import { ReinsError } from '../../shared/errors.ts';
import { visibleText } from '../../shared/inbox.ts';
import type { Api } from './host.ts';
import { start } from './launch-commands.ts';
import { withLogin } from './login.ts';
import { print, printJson, printTable, remark } from './output.ts';
import { confirm } from './questions.ts';

interface DiffOptions {
  turn?: number | true;
  unreviewed?: boolean;
  base?: boolean;
  stat?: boolean;
  json?: boolean;
}

interface RewindOptions {
  undo?: string | true;
  include: string[];
  yes?: boolean;
  json?: boolean;
}

const oneLine = (text: string) => visibleText(text).replace(/\r?\n/g, '\\n');

function parseTurn(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Turns count from 1.');
}

export function addChangeCommands(program: Command): void {
  program
    .command('diff')
    .description("print what has changed since the session's first turn")
    .argument('<id>', "a session's id, or a unique start of it")
    .addOption(new Option('--turn [number]', 'in one turn; the default is the latest').argParser(parseTurn))
    .addOption(new Option('--unreviewed', 'since you kept each file').conflicts('turn'))
    .addOption(new Option('--base', 'against the base branch').conflicts(['turn', 'unreviewed']))
    .option('--stat', 'only list the files')
    .option('--json', 'list the files as JSON')
    .action((id: string, options: DiffOptions) => withLogin((api) => diff(api, id, options)));

  program
    .command('rewind')
    .description('put files back as they were before a turn; without one, list the turns')
    .argument('<id>', "a session's id, or a unique start of it")
    .argument('[turn]', 'counted from 1', parseTurn)
    .option('--undo [step]', 'take back the latest rewind or revert, or the one with this id')
    .option(
      '--include <path>',
      'also a file that would be left alone; repeat it for each',
      (path, earlier: string[]) => [...earlier, path],
      [],
    )
    .option('--yes', 'do it without asking')
    .option('--json', 'print the turns or the preview as JSON')
    .action((id: string, turn: number | undefined, options: RewindOptions) => {
      const { undo } = options;
      if (turn !== undefined && undo !== undefined)
        throw new ReinsError('invalid', 'Name a turn or pass --undo, not both.');
      const target = turn ? { turn } : undo && { undo: undo === true ? null : undo };
      return withLogin((api) => (target ? rewind(api, id, target, options) : listSteps(api, id, options)));
    });

  program
    .command('move')
    .description('go on with a session in a project on another machine, with its uncommitted work')
    .argument('<id>', "a session's id, or a unique start of it")
    .argument('<project>', 'a project that has the same repository')
    .option('--yes', "accept that the CLI's nearest mode grants more than the policy")
    .action((id: string, project: string, { yes }: { yes?: boolean }) =>
      start(yes, (api, consent) => api.call('sessions.move', { id, project, consent })),
    );
}

async function diff(
  api: Api,
  id: string,
  { turn, unreviewed, base, stat, json }: DiffOptions,
): Promise<void> {
  const scope: ChangeScope = turn ? 'turn' : unreviewed ? 'reviewed' : base ? 'base' : 'session';
  const query = { id, scope, turn: turn === true ? undefined : turn };
  if (!stat && !json) {
    const patch = Buffer.from(await api.call('changes.patch', query), 'base64');
    // A pipe gets the bytes as they are, but a terminal would obey their escape codes.
    process.stdout.write(process.stdout.isTTY ? visibleText(patch.toString()) : patch);
    return;
  }
  const { files, note, leftOut } = await api.call('changes.list', query);
  if (json) return printJson({ files, note, leftOut });
  printTable(
    files.map(({ status, lines, oldPath, path, note }) => [
      status,
      lines ? `+${lines.added} -${lines.removed}` : 'binary',
      oneLine(`${oldPath === null ? '' : `${oldPath} → `}${path}${note ? ` (${note})` : ''}`),
    ]),
  );
  if (note) remark(oneLine(note));
  if (leftOut.length > 0) remark(oneLine(`Too large or unreadable: ${leftOut.join(', ')}`));
}

async function listSteps(api: Api, id: string, { json }: RewindOptions): Promise<void> {
  const steps = await api.call('changes.steps', { id });
  if (json) return printJson(steps);
  if (steps.length === 0) return remark('The session has had no turn.');
  printTable([
    ['STEP', 'WHEN', 'STATE', 'WHAT'],
    ...steps.map((step) => [
      step.kind === 'turn' ? nameOfStep(step) : `${nameOfStep(step)} (${step.id})`,
      ...[ago(step.at), step.state, oneLine(step.problem ?? step.words)],
    ]),
  ]);
}

function chosenIn({ files }: RewindPlan, paths: string[]): string[] {
  return paths.map((wanted) => {
    const file = files.find(({ path }) => path === wanted.replace(/^\.\//, ''));
    if (!file)
      throw new ReinsError(
        'invalid',
        `${oneLine(wanted)} is not among the files. Give its path as the preview has it.`,
      );
    if (file.blocked) throw new ReinsError('refused', `${oneLine(wanted)} cannot be included. ${file.held}`);
    return file.key;
  });
}

async function rewind(api: Api, id: string, target: RewindTarget, options: RewindOptions): Promise<void> {
  const plan = await api.call('rewind.plan', { id, target });
  const chosen = chosenIn(plan, options.include);
  const { going = [], held = [] } = Object.groupBy(plan.files, ({ key, held }) =>
    held && !chosen.includes(key) ? 'held' : 'going',
  );
  if (options.json) printJson(plan);
  else {
    printTable([
      ...going.map(({ action, path }) => [REWIND_VERBS[action], oneLine(path)]),
      ...held.map(({ path, held }) => ['Leave alone', `${oneLine(path)}: ${held}`]),
    ]);
    const hint = held.some(({ blocked }) => !blocked)
      ? ['--include <path> takes in a file that is left alone.']
      : [];
    for (const words of [...plan.notes, ...hint, FILES_ONLY]) print(oneLine(words));
  }
  if (!options.yes && options.json) return;
  if (!options.yes && going.length > 0)
    await confirm(`Change ${counted(going.length, 'file')}?`, 'Nothing was changed.');
  const count = await api.call('rewind.apply', { id, target, seen: plan.digest, chosen });
  const undo = 'turn' in target ? ` To take it back: reins rewind ${id} --undo` : '';
  remark(count === 0 ? 'No file was changed.' : `Changed ${counted(count, 'file')}.${undo}`);
}

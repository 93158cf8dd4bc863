import { setTimeout as sleep } from 'node:timers/promises';
import { Argument, type Command, Option } from 'commander';
import {
  CHECK_MODES,
  type CheckMode,
  type Finding,
  MODE_NOTES,
  meetsGate,
  placeOf,
  SEVERITIES,
  type Severity,
  sourceOf,
} from '../../shared/checks.ts';
import type { CheckFailure, Scan, ScanScope } from '../../shared/checks-api.ts';
import { counted } from '../../shared/counted.ts';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import { visibleText } from '../../shared/inbox.ts';
import { requireProject } from './current-project.ts';
import { Exit } from './exit.ts';
import { type Api, withAnyHost, withHost } from './host.ts';
import { readTextFile } from './launch-options.ts';
import { withLogin } from './login.ts';
import { print, printEvent, printJson, remark } from './output.ts';
import { reportDelivery } from './queue-commands.ts';

const FINDINGS = 1;
const SCAN_FAILED = 3;
/** Files must stay as they are for this long before they are scanned. */
const QUIET_MS = 300;
/** In a large repository, looking takes at most this share of the time. */
const LOOKING_SHARE = 0.2;

interface Options {
  project?: string;
  json?: boolean;
}

interface ScanOptions extends Options {
  changed?: boolean;
  staged?: boolean;
  diff?: string;
  gate?: Severity;
}

export function addCheckCommands(program: Command): void {
  const checks = program
    .command('checks')
    .description("run a project's checkers, and see what agents introduced");
  const command = (name: string, description: string) =>
    checks
      .command(name)
      .description(description)
      .option('--project <name>', 'the default is the project that holds the current folder');

  command('status', "show the project's checks, or one session's findings")
    .argument('[id]', 'a session')
    .option('--json', 'print JSON')
    .action((id: string | undefined, options: Options) =>
      withLogin((api) => (id === undefined ? showProject(api, options) : showSession(api, id, options))),
    );

  command('add', "add a suggested check to the project's settings")
    .argument('<name>')
    .action((name: string, options: Options) =>
      withLogin(
        async (api) => void (await api.call('checks.add', { ...(await projectOf(api, options)), name })),
      ),
    );

  command('mode', 'show or choose what is done about findings')
    .addArgument(new Argument('[mode]').choices(CHECK_MODES))
    .addOption(new Option('--gate <severity>', 'the least severity that blocks').choices(SEVERITIES))
    .action((mode: CheckMode | undefined, { gate, ...options }: ScanOptions) =>
      withLogin(async (api) => {
        const { project } = await projectOf(api, options);
        if (mode || gate) await api.call('checks.choose', { project, mode, gate });
        print((await api.call('checks.setup', { project })).mode);
      }),
    );

  command('scan', 'run the checks; exits 0 if clean, 1 for findings, 2 for usage and 3 for a failed scan')
    .argument('[files...]')
    .addOption(
      new Option('--changed', 'the uncommitted files, which is the default').conflicts(['staged', 'diff']),
    )
    .addOption(new Option('--staged', 'the staged files, as they are staged').conflicts('diff'))
    .option('--diff <range>', 'the files that differ from a commit, or in a range such as main...HEAD')
    .addOption(new Option('--gate <severity>', 'exit with 1 only from this severity up').choices(SEVERITIES))
    .option('--json', 'print JSON')
    .action(scan);

  command('watch', 'scan the uncommitted files whenever they change, and print JSON lines').action(watch);

  checks
    .command('send')
    .description('hand findings to an agent: its own open ones, or one from elsewhere')
    .argument('<id>', 'a session')
    .argument('[findings...]', 'ids from "reins checks status <id>"; the default is all')
    .option('--message <text>', 'send this finding instead')
    .option('--file <path>')
    .option('--line <number>', '', Number)
    .option('--rule <name>')
    .addOption(new Option('--severity <severity>').choices(SEVERITIES))
    .addOption(
      new Option('--stdin', 'send the findings on stdin instead, as "scan --json" prints them').conflicts(
        'message',
      ),
    )
    .action(send);
}

const projectOf = async (api: Api, { project }: Options) => ({ project: await requireProject(api, project) });

/** The current folder chooses the worktree, unless a project is named. */
const placeFor = async (api: Api, options: Options) => ({
  ...(await projectOf(api, options)),
  cwd: options.project === undefined ? process.cwd() : undefined,
});

function lineOf(finding: Finding): string {
  return visibleText(
    [placeOf(finding), finding.severity, finding.message, `(${sourceOf(finding)})`]
      .filter(Boolean)
      .join('  '),
  );
}

const failureLine = ({ checker, message }: CheckFailure) =>
  visibleText(`The check "${checker}" failed to run. ${message}`);

async function showProject(api: Api, options: Options): Promise<void> {
  const { project } = await projectOf(api, options);
  const [setup, suggested, state] = await Promise.all([
    api.call('checks.setup', { project }),
    api.call('checks.suggest', { project }),
    api.call('state.get', {}),
  ]);
  const sessions = state.sessions
    .filter(({ projectId, findings }) => projectId === project && findings > 0)
    .map(({ id, title, findings }) => ({ id, title, findings }));
  if (options.json) return printJson({ ...setup, suggested, sessions });
  if (setup.notice) print(`${setup.notice} Review it with "reins project trust".`);
  if (setup.checkers.length === 0) print('The project has no checks.');
  else print(`Mode: ${setup.mode}. ${MODE_NOTES[setup.mode]} The gate is "${setup.gate}".`);
  for (const { name, command } of setup.checkers) print(visibleText(`${name}: ${command.join(' ')}`));
  for (const { name, command } of suggested)
    print(`Suggested: ${command.join(' ')} ("reins checks add ${name}")`);
  for (const { id, title, findings } of sessions)
    print(visibleText(`${id}  ${counted(findings, 'finding')}  ${title}`));
}

async function showSession(api: Api, id: string, { json }: Options): Promise<void> {
  const checks = await api.call('checks.get', { id });
  if (json) return printJson(checks);
  const summary = `${checks.open.length} open, ${checks.fixedInAll} fixed.`;
  print(
    [
      ...checks.failures.map(failureLine),
      ...checks.open.map((each) => `${each.id}  ${lineOf(each)}`),
      summary,
    ].join('\n'),
  );
}

async function scan(paths: string[], options: ScanOptions): Promise<void> {
  const { changed, staged, diff, json, gate = 'note' } = options;
  if (paths.length > 0 && (changed || staged || diff !== undefined))
    throw new ReinsError(
      'invalid',
      'Name files or pass one of --changed, --staged and --diff, but not both.',
    );
  let scope: ScanScope = { kind: staged ? 'staged' : 'changed' };
  if (paths.length > 0) scope = { kind: 'files', paths };
  if (diff !== undefined) scope = { kind: 'diff', range: diff };
  const result = await withLogin(async (api) =>
    api.call('checks.scan', { ...(await placeFor(api, options)), scope }),
  ).catch((error) => {
    throw error instanceof ReinsError && error.code === 'invalid'
      ? error
      : new Exit(SCAN_FAILED, messageOf(error));
  });
  const { files, findings, failures } = result;
  if (json) printJson(result);
  else if (findings.length > 0) print(findings.map(lineOf).join('\n'));
  for (const failure of failures) remark(failureLine(failure));
  if (!json) remark(`${counted(findings.length, 'finding')} in ${counted(files.length, 'file')}.`);
  if (failures.length > 0) process.exitCode = SCAN_FAILED;
  else if (findings.some((finding) => meetsGate(finding, gate))) process.exitCode = FINDINGS;
}

/** A message may quote the source, and so may what a failing checker prints. */
const withoutText = ({ files, findings, failures }: Scan) => ({
  files,
  findings: findings.map(({ message: _, ...rest }) => rest),
  failed: failures.map(({ checker }) => checker),
});

async function watch(options: Options): Promise<never> {
  const place = await withLogin((api) => placeFor(api, options));
  return withAnyHost(async (api) => {
    let seen: string | undefined;
    for (let scanned: string | undefined; ;) {
      const start = performance.now();
      const now = await api.call('checks.fingerprint', place);
      const pause = Math.max(QUIET_MS, (performance.now() - start) / LOOKING_SHARE);
      if (now !== scanned && now === (seen ?? now)) {
        scanned = now;
        printEvent('scan-started');
        printEvent(
          'scan-finished',
          withoutText(await api.call('checks.scan', { ...place, scope: { kind: 'changed' } })),
        );
      }
      seen = now;
      await sleep(pause);
    }
  });
}

interface SendOptions extends Partial<Pick<Finding, 'message' | 'line' | 'rule' | 'severity'>> {
  file?: string;
  stdin?: boolean;
}

function findingsOnStdin(): Finding[] {
  try {
    const given = JSON.parse(readTextFile('input', '-'));
    return [given.findings ?? given].flat();
  } catch (error) {
    throw new ReinsError('invalid', `The input is not JSON with findings: ${messageOf(error)}`);
  }
}

async function send(
  id: string,
  only: string[],
  { stdin, file: path, message, ...rest }: SendOptions,
): Promise<void> {
  if (message === undefined && (path !== undefined || Object.keys(rest).length > 0))
    throw new ReinsError('invalid', 'A finding needs --message.');
  const findings = stdin
    ? findingsOnStdin()
    : message === undefined
      ? undefined
      : [{ ...rest, path, message }];
  if (findings && only.length > 0)
    throw new ReinsError('invalid', 'Name findings or give one, but not both.');
  reportDelivery(
    await withHost((api) =>
      api.call('checks.send', { id, findings, only: only.length > 0 ? only : undefined }),
    ),
  );
}

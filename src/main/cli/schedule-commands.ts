import type { Policy } from '@reins/harness-sdk';
import type { Command } from 'commander';
import { ReinsError } from '../../shared/errors.ts';
import { visibleText } from '../../shared/inbox.ts';
import { describeTimes, parseInterval } from '../../shared/schedules.ts';
import type { Schedule } from '../../shared/schedules-api.ts';
import { requireProject } from './current-project.ts';
import { type Api, withAnyHost, withHost } from './host.ts';
import {
  addSandboxOptions,
  consenting,
  policyOption,
  type SandboxOptions,
  sandboxOf,
  yesOption,
} from './launch-options.ts';
import { withLogin } from './login.ts';
import { print, printJson, printTable, remark } from './output.ts';

interface AddOptions extends SandboxOptions {
  cron: string;
  prompt: string;
  timeZone?: string;
  name?: string;
  project?: string;
  persona?: string;
  policy?: Policy;
  worktree?: boolean;
  yes?: boolean;
}

/** This locale writes the year first. */
const timeOf = (at: number) => new Date(at).toLocaleString('sv');

function announce({ id, nextAt, policy }: Schedule): void {
  print(id);
  remark(`It first runs at ${timeOf(nextAt ?? 0)}, with no wider a policy than "${policy}".`);
}

export function addScheduleCommands(program: Command): void {
  program
    .command('loop')
    .description('repeat a prompt in a session, and print the id for "reins schedule"')
    .argument('<id>', "the session's id")
    .argument('<prompt>')
    .requiredOption('--every <interval>', 'such as 90s, 10m or 1h30m', parseInterval)
    .option('--name <name>')
    .action(async (session: string, prompt: string, { every, name }: { every: number; name?: string }) =>
      announce(
        await withHost((api) => api.call('schedules.loop', { session, prompt, name, seconds: every })),
      ),
    );

  const schedule = program.command('schedule').description('start agents at set times, and manage loops');
  addSandboxOptions(schedule.command('add'))
    .description('add a schedule, and print its id')
    .argument('[profile]', 'what to start, as for "reins run"')
    .requiredOption('--cron <expression>', 'five fields, such as "30 9 * * mon-fri"')
    .requiredOption('--prompt <text>')
    .option('--time-zone <zone>', "such as Europe/Paris; the default is this machine's")
    .option('--name <name>')
    .option('--project <name>', 'the default is the project that holds the current folder')
    .option('--persona <name>', 'a persona from the settings; the profile is then optional')
    .option('--worktree', 'give each run a fresh worktree')
    .addOption(policyOption)
    .addOption(yesOption)
    .action((profile: string | undefined, options: AddOptions) =>
      withLogin(async (api) => {
        const { cron, prompt, timeZone, name, persona, policy, worktree, yes } = options;
        const project = await requireProject(api, options.project);
        const input = { project, profile, cron, prompt, timeZone, name, persona, policy, worktree };
        announce(
          await consenting(yes, (consent) =>
            api.call('schedules.add', { ...input, sandbox: sandboxOf(options), consent }),
          ),
        );
      }),
    );

  schedule
    .command('ls', { isDefault: true })
    .description('list the loops and schedules')
    .option('--json', 'print JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const all = await withAnyHost((api) => api.call('schedules.list', {}));
      if (json) return printJson(all);
      printTable([
        ['ID', 'WHEN', 'NEXT', 'LAST', 'NAME'],
        ...all.map((each) => [
          each.id,
          describeTimes(each),
          each.nextAt ? timeOf(each.nextAt) : 'paused',
          each.runs[0]?.outcome ?? '',
          each.name,
        ]),
      ]);
    });

  const onSchedule = (name: string, description: string) =>
    schedule.command(name).description(description).argument('<id>', 'its id in "reins schedule ls"');

  onSchedule('runs', 'list its runs, the latest first')
    .option('--json', 'print JSON')
    .action(async (id: string, { json }: { json?: boolean }) => {
      const [found, other] = (await withAnyHost((api) => api.call('schedules.list', {}))).filter((each) =>
        each.id.startsWith(id),
      );
      if (!found || other) throw new ReinsError('not-found', `"${id}" does not name one schedule.`);
      if (json) return printJson(found.runs);
      printTable([
        ['DUE', 'OUTCOME', 'SESSION', 'NOTE'],
        ...found.runs.map(({ dueAt, outcome, sessionId, note }) => [
          timeOf(dueAt),
          outcome,
          sessionId ?? '',
          visibleText(note ?? ''),
        ]),
      ]);
    });

  const actions: [string, string, (api: Api, id: string) => Promise<unknown>][] = [
    ['run', 'start a run now', (api, id) => api.call('schedules.run', { id })],
    ['pause', 'start no more runs', (api, id) => api.call('schedules.pause', { id, paused: true })],
    [
      'resume',
      'start runs again, from its next time on',
      (api, id) => api.call('schedules.pause', { id, paused: false }),
    ],
    ['rm', 'delete it; its sessions stay', (api, id) => api.call('schedules.remove', { id })],
  ];
  for (const [name, description, act] of actions)
    onSchedule(name, description).action(async (id: string) => void (await withHost((api) => act(api, id))));
}

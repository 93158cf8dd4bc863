import type { Policy } from '@reins/harness-sdk';
import type { Command } from 'commander';
import { ReinsError } from '../../shared/errors.ts';
import { totalsOf } from '../../shared/evals.ts';
import { describeGoal, GOAL_DEFAULTS, type Goal } from '../../shared/goals.ts';
import { visibleText } from '../../shared/inbox.ts';
import { requireProject } from './current-project.ts';
import { withAnyHost, withHost } from './host.ts';
import {
  addSandboxOptions,
  consenting,
  policyOption,
  readTextFile,
  type SandboxOptions,
  sandboxOf,
  yesOption,
} from './launch-options.ts';
import { withLogin } from './login.ts';
import { print, printJson, printTable, remark } from './output.ts';

const EXIT_CODES: Record<Goal['outcome'], number> = {
  completed: 0,
  running: 1,
  waiting: 3,
  failed: 4,
  'out-of-budget': 5,
  cancelled: 6,
};

interface StartOptions {
  verify: string;
  turns: number;
  minutes: number;
  wait?: boolean;
  json?: boolean;
}

interface EvalOptions extends SandboxOptions {
  harness: string;
  project?: string;
  policy?: Policy;
  model?: string;
  keep?: boolean;
  yes?: boolean;
  json?: boolean;
}

export function addGoalCommands(program: Command): void {
  const goal = program.command('goal').description('keep an agent at work until a command passes');
  const onSession = (name: string, description: string) =>
    goal
      .command(name)
      .description(description)
      .argument('<id>', "the session's id")
      .option('--json', 'print JSON');

  onSession('start', 'give a session a goal')
    .argument('<objective>')
    .requiredOption('--verify <command>', 'a line of sh that succeeds once the goal is met')
    .option('--turns <count>', 'the most prompts to give', Number, GOAL_DEFAULTS.turns)
    .option('--minutes <count>', 'the most time to take', Number, GOAL_DEFAULTS.minutes)
    .option('--wait', 'go on as "reins goal wait"')
    .action(async (id: string, objective: string, { wait, json, ...rest }: StartOptions) => {
      const started = await withHost((api) => api.call('goals.start', { id, objective, ...rest }));
      return wait ? waitForGoal(id, { json }) : show(started, json);
    });

  onSession('status', "show a session's latest goal").action(async (id: string, { json }: StartOptions) => {
    const session = await withAnyHost((api) => api.call('sessions.get', { id }));
    if (!session.goal) throw new ReinsError('not-found', `Session ${session.id} has no goal.`);
    show(session.goal, json);
  });

  onSession('wait', 'exits 0 if completed, 3 if waiting, 4 if failed, 5 if out of budget and 6 if cancelled')
    .option('--to-end', 'wait on while the goal is waiting')
    .action(waitForGoal);

  goal
    .command('cancel')
    .description('give no more prompts; the present turn goes on')
    .argument('<id>', "the session's id")
    .action(async (id: string) => void (await withHost((api) => api.call('goals.cancel', { id }))));

  addSandboxOptions(program.command('eval'))
    .description('pursue a file of goals with each harness, in fresh worktrees, and compare the results')
    .argument('<file>', 'the suite, or - for stdin')
    .requiredOption('--harness <profiles>', 'profiles as for "reins run", joined by commas')
    .option('--project <name>', 'the default is the project that holds the current folder')
    .option('--model <model>')
    .addOption(policyOption)
    .addOption(yesOption)
    .option('--keep', 'keep the sessions and worktrees')
    .option('--json', 'print JSON')
    .action(evaluate);
}

function show(goal: Goal, json: boolean | undefined): void {
  if (json) printJson(goal);
  else
    print(
      visibleText(
        [`${describeGoal(goal)}. ${goal.note ?? ''}`.trim(), goal.failure].filter(Boolean).join('\n'),
      ),
    );
}

async function waitForGoal(
  id: string,
  { json, toEnd }: { json?: boolean | undefined; toEnd?: boolean },
): Promise<void> {
  const goal = await withAnyHost((api) => api.call('goals.wait', { id, orWaiting: !toEnd }));
  show(goal, json);
  process.exitCode = EXIT_CODES[goal.outcome];
}

async function evaluate(file: string, options: EvalOptions): Promise<void> {
  const { harness, policy, model, keep, yes, json } = options;
  const suite = readTextFile('suite', file);
  const profiles = harness.split(',').map((name) => name.trim());
  const results = await withLogin(async (api) => {
    const project = await requireProject(api, options.project);
    let count = 0;
    api.on('evalResult', ({ result: { goal, profile, outcome, note }, total }) =>
      remark(visibleText(`${++count}/${total} ${goal} with ${profile}: ${outcome}. ${note ?? ''}`)),
    );
    const input = { project, suite, profiles, policy, model, keep, sandbox: sandboxOf(options) };
    return consenting(yes, (consent) => api.call('evals.run', { ...input, consent }));
  });
  const totals = totalsOf(results);
  if (results.some(({ outcome }) => outcome !== 'completed')) process.exitCode = 1;
  if (json) return printJson({ results, totals });
  const figures = ({ turns, seconds, tokens }: (typeof totals | typeof results)[number]) => [
    `${turns}`,
    seconds.toFixed(1),
    `${tokens ?? 'unknown'}`,
  ];
  printTable([
    ['GOAL', 'HARNESS', 'OUTCOME', 'TURNS', 'SECONDS', 'TOKENS'],
    ...results.map((result) => [result.goal, result.profile, result.outcome, ...figures(result)]),
    ...totals.map((total) => [
      'all',
      total.profile,
      `${total.passed} of ${total.goals} passed`,
      ...figures(total),
    ]),
  ]);
}

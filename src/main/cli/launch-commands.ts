import { resolve } from 'node:path';
import type { Policy } from '@reins/harness-sdk';
import { type Command, Option } from 'commander';
import { ReinsError } from '../../shared/errors.ts';
import { visibleText } from '../../shared/inbox.ts';
import { SESSION_STATES, type Session } from '../../shared/model.ts';
import { settingVariables } from '../system/setting-variables.ts';
import { requireProject, tellIfIgnored } from './current-project.ts';
import { printFinalAnswer } from './final-answer.ts';
import { type Api, acrossHosts } from './host.ts';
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
import { print, remark } from './output.ts';
import { parseSeconds } from './session-commands.ts';
import { withProgress } from './worktree-progress.ts';

/** A CLI that refuses its arguments does so at once. One that is slower than this is left to start. */
const START_WATCH_MS = 3000;

const variables = settingVariables(process.env);

type Launch = (api: Api, consent?: string) => Promise<Session>;

interface RunOptions extends SandboxOptions {
  persona?: string;
  account?: string | false;
  role?: string;
  project?: string;
  cwd?: string;
  worktree?: string;
  base?: string;
  prompt?: string;
  promptFile?: string;
  model?: string;
  effort?: string;
  policy?: Policy;
  yes?: boolean;
  key?: string;
  wait?: boolean;
  timeout?: number;
}

interface ResumeOptions extends Pick<RunOptions, 'policy' | 'yes'> {
  fresh?: boolean;
  lastKnown?: boolean;
  pick?: boolean;
}

export function addLaunchCommands(program: Command): void {
  addSandboxOptions(program.command('run'))
    .description('start a session and print its id')
    .argument('[profile]', 'what to start; a wrong name lists them')
    .option('--persona <name>', 'a persona from the settings; the profile is then optional')
    .option('--project <name>', 'the default is the project that holds the current folder')
    .option('--cwd <folder>', 'a folder inside the project')
    .option(
      '--worktree <name>',
      'work in the git worktree and branch of this name, which are made if need be',
    )
    .option('--base <branch>', 'what a new worktree starts from; the default is the current branch')
    .option('--prompt <text>', 'the first prompt')
    .addOption(
      new Option('--prompt-file <file>', 'read the first prompt from a file, or - for stdin').conflicts(
        'prompt',
      ),
    )
    .option('--model <model>')
    .option('--effort <level>')
    .option('--role <name>', "one of the CLI's own named agents")
    .option('--account <name>', 'one of the accounts in "reins account ls"')
    .option('--no-account', "the CLI's own sign-in, instead of the default account")
    .addOption(policyOption)
    .addOption(yesOption)
    .option('--key <key>', 'start it once, however often the command is repeated')
    .option('--wait', "wait for the turn's end, and print the agent's answer in place of the id")
    .option('--timeout <seconds>', 'stop waiting after this long', parseSeconds)
    .action(run);

  program
    .command('resume')
    .description("reopen an ended session's own conversation")
    .argument('<id>')
    .addOption(policyOption)
    .addOption(
      new Option('--last-known', 'open the last conversation that the CLI named').conflicts([
        'pick',
        'fresh',
      ]),
    )
    .addOption(new Option('--pick', "choose from the CLI's own list").conflicts('fresh'))
    .option('--fresh', 'start a new conversation')
    .option('--yes', 'accept another branch, folder or program, and a mode that grants more than the policy')
    .action((id: string, { lastKnown, pick, fresh, policy, yes }: ResumeOptions) => {
      const conversation = fresh ? 'fresh' : pick ? 'pick' : lastKnown ? 'last-known' : 'exact';
      return start(yes, (api, consent) =>
        api.call('sessions.resume', { id, conversation, policy, variables, consent }),
      );
    });

  program
    .command('fork')
    .description("copy a session's conversation into a new session, and print its id")
    .argument('<id>')
    .addOption(yesOption)
    .action((id: string, { yes }: ResumeOptions) =>
      start(yes, (api, consent) => api.call('sessions.fork', { id, variables, consent })),
    );
}

async function run(profile: string | undefined, options: RunOptions): Promise<void> {
  const { persona, model, effort, role, policy, key, wait, timeout, worktree, base } = options;
  if (profile === undefined && persona === undefined)
    throw new ReinsError('invalid', 'Name a profile, or pass --persona. See "reins run --help".');
  const account = options.account === false ? null : options.account;
  const prompt =
    options.promptFile === undefined ? options.prompt : readTextFile('prompt file', options.promptFile);
  if (wait && !prompt?.trim()) throw new ReinsError('invalid', '--wait needs --prompt or --prompt-file.');
  if (timeout !== undefined && !wait) throw new ReinsError('invalid', '--timeout needs --wait.');
  if (base !== undefined && worktree === undefined)
    throw new ReinsError('invalid', '--base needs --worktree.');
  const launch: Launch = async (api, consent) => {
    const project = await requireProject(api, options.project);
    const cwd = await workingFolder(api, options);
    const chosen = {
      profile,
      persona,
      model,
      effort,
      role,
      policy,
      account,
      worktree,
      base,
      sandbox: sandboxOf(options),
    };
    const call = () =>
      api.call('sessions.launch', { project, cwd, prompt, ...chosen, variables, consent, key });
    return worktree === undefined
      ? call()
      : withProgress(api, ({ name, waiting }) => name === worktree && waiting.length > 0, call);
  };
  const once = () => startSession(options.yes, launch);
  const id = await (key === undefined ? once() : acrossHosts(once));
  if (!wait) return print(id);
  remark(`Session ${id}`);
  await printFinalAnswer(id, timeout);
}

/** The current folder means nothing on another machine, so there a relative path starts at the project. */
async function workingFolder(api: Api, { project, cwd }: RunOptions): Promise<string | undefined> {
  if (project === undefined) return resolve(cwd ?? '.');
  if (cwd === undefined) return undefined;
  const { projects } = await api.call('state.get', {});
  return projects.find(({ id, name }) => project === id || project === name)?.host ? cwd : resolve(cwd);
}

/** Prints the session's id, unless its CLI fails to start. */
export async function start(yes: boolean | undefined, launch: Launch): Promise<void> {
  print(await startSession(yes, launch));
}

function startSession(yes: boolean | undefined, launch: Launch): Promise<string> {
  return withLogin(async (api) => {
    const { id, projectId, drift, held } = await consenting(yes, (consent) => launch(api, consent));
    for (const change of drift) remark(visibleText(change));
    if (held > 0) remark(`Prompts from before it ended are held in its queue. See "reins queue ls ${id}".`);
    await tellIfIgnored(api, projectId);
    const states = SESSION_STATES.filter((state) => state !== 'starting');
    // However the watch ends, the session exists, and the caller must learn its id.
    const session = await api
      .call('sessions.wait', { id, states, timeoutMs: START_WATCH_MS })
      .catch(() => undefined);
    if (session?.end?.reason === 'failed')
      throw new ReinsError('refused', `${session.end.message} (session ${id})`);
    return id;
  });
}

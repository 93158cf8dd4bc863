import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { POLICIES, type Policy } from '@reins/harness-sdk';
import { type Command, Option } from 'commander';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import { SESSION_STATES, type Session } from '../../shared/model.ts';
import { settingVariables } from '../system/setting-variables.ts';
import { requireProject, tellIfIgnored } from './current-project.ts';
import type { Api } from './host.ts';
import { withLogin } from './login.ts';
import { print } from './output.ts';

/** A CLI that refuses its arguments does so at once. One that is slower than this is left to start. */
const START_WATCH_MS = 3000;

const NEXT_STEPS: Partial<Record<ReinsError['code'], string>> = {
  'needs-consent': 'To accept that, once for all launches, add --yes.',
  'cannot-resume': '"reins resume --fresh" starts a new conversation in this session.',
  'conversation-unclear': 'Choose with "reins resume" and --last-known, --pick or --fresh.',
};

const variables = settingVariables(process.env);

interface RunOptions {
  persona?: string;
  account?: string | false;
  role?: string;
  project?: string;
  cwd?: string;
  prompt?: string;
  promptFile?: string;
  model?: string;
  effort?: string;
  policy?: Policy;
  yes?: boolean;
}

interface ResumeOptions extends Pick<RunOptions, 'policy' | 'yes'> {
  fresh?: boolean;
  lastKnown?: boolean;
  pick?: boolean;
}

export function addLaunchCommands(program: Command): void {
  const policy = new Option('--policy <policy>', 'how much the agent may do unasked').choices(POLICIES);
  const yes = new Option('--yes', "accept that the CLI's nearest mode grants more than the policy");

  program
    .command('run')
    .description('start a session and print its id')
    .argument('[profile]', 'what to start; a wrong name lists them')
    .option('--persona <name>', 'a persona from the settings; the profile is then optional')
    .option('--project <name>', 'the default is the project that holds the current folder')
    .option('--cwd <folder>', 'a folder inside the project')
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
    .addOption(policy)
    .addOption(yes)
    .action(run);

  program
    .command('resume')
    .description("reopen an ended session's own conversation")
    .argument('<id>')
    .addOption(policy)
    .addOption(
      new Option('--last-known', 'open the last conversation that the CLI named').conflicts([
        'pick',
        'fresh',
      ]),
    )
    .addOption(new Option('--pick', "choose from the CLI's own list").conflicts('fresh'))
    .option('--fresh', 'start a new conversation')
    .addOption(yes)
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
    .addOption(yes)
    .action((id: string, { yes }: ResumeOptions) =>
      start(yes, (api, consent) => api.call('sessions.fork', { id, variables, consent })),
    );
}

function run(profile: string | undefined, options: RunOptions): Promise<void> {
  const { persona, model, effort, role, policy } = options;
  if (profile === undefined && persona === undefined)
    throw new ReinsError('invalid', 'Name a profile, or pass --persona. See "reins run --help".');
  const account = options.account === false ? null : options.account;
  const prompt = options.promptFile === undefined ? options.prompt : readPrompt(options.promptFile);
  return start(options.yes, async (api, consent) => {
    const project = await requireProject(api, options.project);
    const cwd = await workingFolder(api, options);
    const chosen = { profile, persona, model, effort, role, policy, account };
    return api.call('sessions.launch', { project, cwd, prompt, ...chosen, variables, consent });
  });
}

/** The current folder means nothing on another machine, so there a relative path starts at the project. */
async function workingFolder(api: Api, { project, cwd }: RunOptions): Promise<string | undefined> {
  if (project === undefined) return resolve(cwd ?? '.');
  if (cwd === undefined) return undefined;
  const { projects } = await api.call('state.get', {});
  return projects.find(({ id, name }) => project === id || project === name)?.host ? cwd : resolve(cwd);
}

function readPrompt(file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true })
      .decode(readFileSync(file === '-' ? 0 : file))
      .replaceAll('\r\n', '\n');
  } catch (error) {
    throw new ReinsError(
      'refused',
      `The prompt file ${file} cannot be read as UTF-8 text: ${messageOf(error)}`,
    );
  }
}

/** Prints the session's id, unless its CLI fails to start. */
export function start(
  yes: boolean | undefined,
  launch: (api: Api, consent?: string) => Promise<Session>,
): Promise<void> {
  return withLogin(async (api) => {
    const { id, projectId } = await launch(api).catch((error: unknown) => {
      if (!(error instanceof ReinsError)) throw error;
      if (error.code === 'needs-consent' && yes) return launch(api, error.message);
      throw new ReinsError(error.code, [error.message, NEXT_STEPS[error.code]].join(' ').trim());
    });
    await tellIfIgnored(api, projectId);
    const states = SESSION_STATES.filter((state) => state !== 'starting');
    // However the watch ends, the session exists, and the caller must learn its id.
    const session = await api
      .call('sessions.wait', { id, states, timeoutMs: START_WATCH_MS })
      .catch(() => undefined);
    if (session?.end?.reason === 'failed')
      throw new ReinsError('refused', `${session.end.message} (session ${id})`);
    print(id);
  });
}

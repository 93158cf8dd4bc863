import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { POLICIES, type Policy } from '@reins/harness-sdk';
import { type Command, Option } from 'commander';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import { SESSION_STATES, type Session } from '../../shared/model.ts';
import { type Api, withHost } from './host.ts';
import { print } from './output.ts';

/** A CLI that refuses its arguments does so at once. One that is slower than this is left to start. */
const START_WATCH_MS = 3000;

const NEXT_STEPS: Partial<Record<ReinsError['code'], string>> = {
  'needs-consent': 'To accept that, once for all launches, add --yes.',
  'cannot-resume': '"reins resume --fresh" starts a new conversation in this session.',
  'conversation-unclear': 'Choose with "reins resume" and --last-known, --pick or --fresh.',
};

interface RunOptions {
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
    .argument('<profile>', 'what to start; a wrong name lists them')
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
      return start(yes, (api, consent) => api.call('sessions.resume', { id, conversation, policy, consent }));
    });

  program
    .command('fork')
    .description("copy a session's conversation into a new session, and print its id")
    .argument('<id>')
    .addOption(yes)
    .action((id: string, { yes }: ResumeOptions) =>
      start(yes, (api, consent) => api.call('sessions.fork', { id, consent })),
    );
}

function run(profile: string, options: RunOptions): Promise<void> {
  const { model, effort, policy } = options;
  const prompt = options.promptFile === undefined ? options.prompt : readPrompt(options.promptFile);
  const cwd =
    options.cwd === undefined && options.project !== undefined ? undefined : resolve(options.cwd ?? '.');
  return start(options.yes, async (api, consent) => {
    const project = options.project ?? (await api.call('projects.find', { path: process.cwd() }))?.id;
    if (project === undefined) {
      throw new ReinsError(
        'refused',
        `No project holds ${process.cwd()}. Run "reins project add ." or pass --project.`,
      );
    }
    return api.call('sessions.launch', { project, profile, cwd, prompt, model, effort, policy, consent });
  });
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
function start(
  yes: boolean | undefined,
  launch: (api: Api, consent?: string) => Promise<Session>,
): Promise<void> {
  return withHost(async (api) => {
    const { id } = await launch(api).catch((error: unknown) => {
      if (!(error instanceof ReinsError)) throw error;
      if (error.code === 'needs-consent' && yes) return launch(api, error.message);
      throw new ReinsError(error.code, [error.message, NEXT_STEPS[error.code]].join(' ').trim());
    });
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

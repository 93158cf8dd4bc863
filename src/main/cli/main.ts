import { Command, CommanderError } from 'commander';
import { version } from '../../../package.json';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import { addAccountCommands } from './account-commands.ts';
import { addAssistantCommands } from './assistant-commands.ts';
import { addAttachCommand } from './attach/command.ts';
import { addChangeCommands } from './change-commands.ts';
import { addCheckCommands } from './check-commands.ts';
import { addCompletionCommands } from './completion.ts';
import { addConfigCommands } from './config-commands.ts';
import { addEventsCommand } from './events-command.ts';
import { Exit } from './exit.ts';
import { addGoalCommands } from './goal-commands.ts';
import { addHarnessCommands } from './harness-commands.ts';
import { addHistoryCommands } from './history-commands.ts';
import { addHostCommands } from './host-commands.ts';
import { addInboxCommands } from './inbox-commands.ts';
import { addLaunchCommands } from './launch-commands.ts';
import { remark } from './output.ts';
import { addPackCommands } from './pack-commands.ts';
import { addProjectCommands } from './project-commands.ts';
import { addQueueCommands } from './queue-commands.ts';
import { addRemoteCommands } from './remote-commands.ts';
import { addScheduleCommands } from './schedule-commands.ts';
import { addSessionCommands } from './session-commands.ts';
import { addWorktreeCommands } from './worktree-commands.ts';

const FAILED = 1;
const WRONG_USAGE = 2;

// The packaged app runs this as Node, and a program that the command starts may be an Electron app too.
delete process.env.ELECTRON_RUN_AS_NODE;

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', () => process.exit());

const program = new Command('reins')
  .description('A terminal host for coding agents. With no command, it opens the app.')
  .version(version)
  .helpCommand(true)
  .enablePositionalOptions()
  .exitOverride();
for (const add of [
  addLaunchCommands,
  addSessionCommands,
  addQueueCommands,
  addAttachCommand,
  addInboxCommands,
  addEventsCommand,
  addHistoryCommands,
  addChangeCommands,
  addCheckCommands,
  addAssistantCommands,
  addGoalCommands,
  addScheduleCommands,
  addWorktreeCommands,
  addProjectCommands,
  addRemoteCommands,
  addConfigCommands,
  addAccountCommands,
  addPackCommands,
  addHarnessCommands,
  addHostCommands,
  addCompletionCommands,
])
  add(program);

// Left to itself, Commander would take the arguments of a packaged app for Electron's.
program.parseAsync(process.argv, { from: 'node' }).catch((error: unknown) => {
  // Commander has printed its own message.
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : WRONG_USAGE);
  remark(`reins: ${messageOf(error)}`);
  if (error instanceof Exit) process.exit(error.code);
  process.exit(error instanceof ReinsError && error.code === 'invalid' ? WRONG_USAGE : FAILED);
});

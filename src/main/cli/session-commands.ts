import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { type HostState, SESSION_STATES, type SessionState } from '../../shared/model.ts';
import { printAnswer } from './final-answer.ts';
import { waitFor, withAnyHost, withHost } from './host.ts';
import { print, printJson, printTable, remark } from './output.ts';
import { timelineAsMarkdown } from './timeline.ts';

export function addSessionCommands(program: Command): void {
  const onSession = (name: string, description: string) =>
    program
      .command(name)
      .description(description)
      .argument('<id>', "a session's id, or a unique start of it");

  program.command('ls').description('list the sessions').option('--json', 'print JSON').action(list);

  onSession('read', 'print the screen as plain text')
    .option('--all', 'add the scrollback')
    .addOption(new Option('--answer', "print the agent's last answer instead").conflicts('all'))
    .action(async (id: string, { all, answer }: { all?: boolean; answer?: boolean }) => {
      if (answer) return printAnswer(id);
      print(await withAnyHost((api) => api.call('sessions.read', { id, all })));
    });

  onSession('inspect', 'print its timeline as Markdown, with secrets redacted')
    .option('--json', 'print JSON')
    .action(async (id: string, { json }: { json?: boolean }) => {
      const timeline = await withAnyHost((api) => api.call('sessions.inspect', { id }));
      if (json) printJson(timeline);
      else print(timelineAsMarkdown(timeline));
    });

  onSession('wait', 'wait until a session is in a state, and print that state')
    .requiredOption(
      '--for <states>',
      `one or more of ${SESSION_STATES.join(', ')}, joined by commas`,
      parseStates,
    )
    .option('--timeout <seconds>', 'fail after this long', parseSeconds)
    .action(async (id: string, options: { for: SessionState[]; timeout?: number }) => {
      print((await waitFor(id, options.for, options.timeout)).state);
    });

  onSession('continue', 'say whether an agent is told to go on once a usage limit resets')
    .addArgument(new Argument('<choice>', '"default" follows the setting').choices(['on', 'off', 'default']))
    .action(async (id: string, word: string) => {
      const choice = word === 'default' ? null : word === 'on';
      await withHost((api) => api.call('sessions.continueAfterLimit', { id, choice }));
    });

  onSession('stop', 'end a session and every process it started; it can be resumed').action(
    async (id: string) => {
      await withHost((api) => api.call('sessions.stop', { id }));
    },
  );

  onSession('rm', 'stop a session and take it off the list').action(async (id: string) => {
    await withHost((api) => api.call('sessions.remove', { id }));
  });

  onSession('rename', 'set the title; an empty one goes back to the automatic title')
    .argument('<title>')
    .action(async (id: string, title: string) => {
      await withHost((api) => api.call('sessions.rename', { id, title }));
    });
}

function parseStates(text: string): SessionState[] {
  return text.split(',').map((name) => {
    const state = SESSION_STATES.find((known) => known === name.trim());
    if (!state) throw new InvalidArgumentError(`The states are ${SESSION_STATES.join(', ')}.`);
    return state;
  });
}

export function parseSeconds(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a number of seconds.');
}

export function sessionRows({ sessions, projects }: HostState) {
  return sessions.map(({ id, harness, projectId, ...rest }) => ({
    id,
    harness,
    project: projects.find((project) => project.id === projectId)?.name ?? projectId,
    ...rest,
  }));
}

async function list({ json }: { json?: boolean }): Promise<void> {
  const state = await withAnyHost((api) => api.call('state.get', {}));
  if (state.damage) remark(state.damage);
  const rows = sessionRows(state);
  if (json) return printJson(rows);
  printTable([
    ['ID', 'HARNESS', 'PROJECT', 'STATE', 'TITLE'],
    ...rows.map(({ id, harness, project, state, title, detail }) => [
      ...[id, harness, project, state],
      state === 'needs-you' && detail ? `${title}: ${detail}` : title,
    ]),
  ]);
}

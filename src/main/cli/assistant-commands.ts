import { Argument, type Command } from 'commander';
import { type AssistantProvider, PROVIDER_IDS } from '../../shared/assistant.ts';
import { summaryOf, visibleText } from '../../shared/inbox.ts';
import { requireProject } from './current-project.ts';
import { withHost } from './host.ts';
import { addKeyOptions, type KeyOptions, keyFor } from './key-options.ts';
import { print, remark } from './output.ts';

export function addAssistantCommands(program: Command): void {
  const assistant = program.command('assistant').description('set up and ask the built-in assistant');
  addKeyOptions(assistant.command('setup'), 'keep the key that it has, or use none')
    .description('choose its model; the key is read from stdin or a hidden prompt')
    .addArgument(new Argument('<provider>').choices(PROVIDER_IDS))
    .argument('<model>')
    .action(
      async (
        provider: AssistantProvider,
        model: string,
        { baseUrl, keyEnv }: KeyOptions,
        command: Command,
      ) => {
        const key = await keyFor(command);
        await withHost((api) => api.call('assistant.setUp', { provider, model, baseUrl, key, keyEnv }));
      },
    );

  const inProject = (name: string, description: string) =>
    assistant
      .command(name)
      .description(description)
      .option('--project <name>', 'the default is the project that holds the current folder');

  inProject('ask', "add to the project's chat, and print the answer")
    .argument('<text>')
    .action((text: string, options: { project?: string }) =>
      withHost(async (api) => {
        const project = await requireProject(api, options.project);
        let chat: string | null = null;
        api.on('chatChanged', (change) => {
          if (change.project === project) chat = change.sessionId;
        });
        api.on('inboxItem', ({ id, sessionId, content, settled, read }) => {
          if (sessionId === chat && !settled && !read)
            remark(`It asks to approve ${summaryOf(content)}. See "reins inbox ${id}".`);
        });
        await api.call('state.watch', {});
        const answer = await api.call('assistant.send', { project, text });
        print(process.stdout.isTTY ? visibleText(answer) : answer);
      }),
    );

  inProject('command', 'print one shell command that does what the words say; nothing is run')
    .argument('<words>')
    .action((words: string, options: { project?: string }) =>
      withHost(async (api) => {
        const { command, warning } = await api.call('assistant.suggest', {
          project: await requireProject(api, options.project),
          words,
        });
        if (warning) remark(warning);
        print(command);
      }),
    );
}

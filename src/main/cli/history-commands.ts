import { readFileSync } from 'node:fs';
import { POLICIES, type Policy } from '@reins/harness-sdk';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { formatAddress } from '../../shared/address.ts';
import { ReinsError } from '../../shared/errors.ts';
import type { PastMessage, Usage } from '../../shared/history-api.ts';
import { MAX_MESSAGES_PER_READ, MAX_RESULTS, MAX_USAGE_DAYS } from '../../shared/history-limits.ts';
import {
  formatContext,
  formatCost,
  formatCount,
  groupUsage,
  localTime,
  totalOf,
  totalTokens,
  UNKNOWN,
  USAGE_GROUPS,
  type UsageGroup,
} from '../../shared/usage.ts';
import { settingVariables } from '../system/setting-variables.ts';
import { type Api, withAnyHost, withHost } from './host.ts';
import { start } from './launch-commands.ts';
import { print, printJson, printTable, remark } from './output.ts';

const variables = settingVariables(process.env);
const SPEAKERS = { user: 'You', assistant: 'Agent' };
const USAGE_COLUMNS = ['INPUT', 'OUTPUT', 'CACHE READ', 'CACHE WRITE', 'TOTAL', 'COST'];

interface Options {
  project?: string;
  harness?: string;
  host?: string;
  json?: boolean;
  yes?: boolean;
}

const wholeNumber = (max: number) => (text: string) => {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= max) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number from 1 to ${max}.`);
};

export function addHistoryCommands(program: Command): void {
  const filtered = (command: Command) =>
    command
      .option('--project <name>', 'only this project; the default is every folder')
      .option('--harness <id>', 'only this harness')
      .option('--json', 'print JSON');
  const history = program.command('history').description('find, read and continue past conversations');
  const onConversation = (name: string, description: string) =>
    history
      .command(name)
      .description(description)
      .argument('<id>', "a conversation's id, a unique start of it, or a session's id")
      .option('--harness <id>', 'needed only if two harnesses use the same id')
      .option('--host <host>', "needed only if two machines have it; '' is this one");
  const yes = new Option('--yes', "accept that the CLI's nearest mode grants more than the policy");

  filtered(history.command('search', { isDefault: true }))
    .description('list the conversations that hold every word, or the latest (the default command)')
    .argument('[words...]')
    .option('--limit <count>', 'how many to list', wholeNumber(MAX_RESULTS), 20)
    .action(search);

  onConversation('show', 'print a conversation').option('--json', 'print JSON').action(show);

  for (const name of ['resume', 'fork']) {
    onConversation(name, `${name} a conversation, and print the session's id`)
      .addOption(yes)
      .action((id: string, options: Options) =>
        start(options.yes, async (api, consent) =>
          api.call('history.open', {
            ...(await named(api, id, options)),
            fork: name === 'fork',
            variables,
            consent,
          }),
        ),
      );
  }

  onConversation('brief', 'print the brief for a hand-off').action(async (id: string, options: Options) =>
    print(await withAnyHost(async (api) => api.call('history.brief', await named(api, id, options)))),
  );

  onConversation('hand-off', "continue in another harness, and print the session's id")
    .argument('<profile>', 'what to start')
    .requiredOption(
      '--brief-file <file>',
      'what "reins history brief" printed, once you have read it; - for stdin',
    )
    .addOption(new Option('--policy <policy>', 'how much the agent may do unasked').choices(POLICIES))
    .addOption(yes)
    .action((id: string, profile: string, options: Options & { briefFile: string; policy?: Policy }) => {
      const request = {
        profile,
        brief: readFileSync(options.briefFile === '-' ? 0 : options.briefFile, 'utf8'),
        policy: options.policy,
      };
      return start(options.yes, async (api, consent) =>
        api.call('history.handOff', { ...(await named(api, id, options)), ...request, variables, consent }),
      );
    });

  filtered(program.command('usage'))
    .description('print tokens and cost, for a period or for one conversation')
    .argument('[id]', "a session's or a conversation's id")
    .addOption(new Option('--by <group>', 'what each row is').choices(USAGE_GROUPS).default('day'))
    .option('--days <count>', 'the period, which ends today', wholeNumber(MAX_USAGE_DAYS), 30)
    .action((id: string | undefined, options: Options & { by: UsageGroup; days: number }) =>
      id === undefined ? usageOfPeriod(options) : usageOfConversation(id, options),
    );
}

/** Progress is for a person, so it goes only to a terminal. */
async function refresh(api: Api): Promise<string[]> {
  let line = '';
  const stop = api.on('historyProgress', ({ doneBytes, totalBytes }) => {
    line = `Reading transcripts: ${Math.floor((100 * doneBytes) / totalBytes)}%`;
    process.stderr.write(`\r${line}`);
  });
  if (process.stderr.isTTY) await api.call('state.watch', {});
  const { problems, problemCount } = await api.call('history.refresh', {}).finally(stop);
  if (line) process.stderr.write(`\r${' '.repeat(line.length)}\r`);
  const more = problemCount - problems.length;
  return more > 0 ? [...problems, `${more} more transcripts have problems.`] : problems;
}

/** Takes a session's id for that of its conversation. */
async function named(api: Api, id: string, { harness, host }: Options) {
  const [{ sessions }] = await Promise.all([api.call('state.get', {}), refresh(api)]);
  const session = sessions.find((each) => each.id === id);
  if (!session) return { id, harness, host: host === '' ? null : host };
  if (session.nativeId === null)
    throw new ReinsError('not-found', `"${session.title}" has no conversation yet.`);
  return {
    id: session.nativeId,
    harness: session.harness,
    host: session.host,
  };
}

async function search(
  words: string[],
  { project, harness, json, limit }: Options & { limit: number },
): Promise<void> {
  const { results, total } = await withAnyHost(async (api) => {
    (await refresh(api)).forEach(remark);
    return api.call('history.search', { text: words.join(' '), project, harness, limit });
  });
  if (json) return printJson(results);
  if (total === 0) return remark('No conversation was found.');
  printTable([
    ['ID', 'HARNESS', 'UPDATED', 'FOLDER', 'TITLE'],
    ...results.map(({ id, harness, host, updatedAt, cwd, title, snippet }) => [
      ...[
        id,
        harness,
        localTime(updatedAt),
        formatAddress({ host, path: cwd?.split('/').at(-1) ?? UNKNOWN }),
      ],
      snippet && snippet.text !== title ? `${title}: ${snippet.text}` : title,
    ]),
  ]);
  if (total > results.length) remark(`These are ${results.length} of ${total}. --limit shows more.`);
}

function show(id: string, options: Options): Promise<void> {
  return withHost(async (api) => {
    const conversation = await api.call('history.get', await named(api, id, options));
    const { harness, host, cwd } = conversation;
    const name = { id: conversation.id, harness, host };
    const messages: PastMessage[] = [];
    if (conversation.problem) remark(conversation.problem);
    if (!options.json)
      print(
        `${conversation.title}\n${harness} in ${cwd ? formatAddress({ host, path: cwd }) : 'an unknown folder'}`,
      );
    for (let from = 0; from < conversation.messageCount; from += MAX_MESSAGES_PER_READ) {
      const page = await api.call('history.read', { ...name, from, count: MAX_MESSAGES_PER_READ });
      if (options.json) messages.push(...page);
      else
        for (const { role, text } of page)
          print(role === 'tool' ? `  · ${text}` : `\n${SPEAKERS[role]}:\n${text}`);
    }
    if (options.json) printJson({ ...conversation, messages });
  });
}

function usageCells(usage: Usage): string[] {
  const { tokens } = usage;
  const counts = [
    tokens?.input,
    tokens?.output,
    tokens?.cacheRead,
    tokens?.cacheWrite,
    tokens && totalTokens(tokens),
  ];
  return [...counts.map((count) => formatCount(count)), formatCost(usage)];
}

async function usageOfPeriod({
  by,
  days,
  project,
  harness,
  json,
}: Options & { by: UsageGroup; days: number }) {
  const { rows } = await withAnyHost(async (api) => {
    (await refresh(api)).forEach(remark);
    return api.call('usage.get', { days, project, harness });
  });
  const groups = groupUsage(rows, by);
  if (json) return printJson(groups.map(({ name, ...usage }) => ({ [by]: name, ...usage })));
  if (rows.length === 0) return remark('No usage was reported in this period.');
  printTable([
    [by.toUpperCase(), ...USAGE_COLUMNS],
    ...groups.map((group) => [group.name ?? UNKNOWN, ...usageCells(group)]),
    ['Total', ...usageCells(totalOf(rows))],
  ]);
}

async function usageOfConversation(id: string, options: Options): Promise<void> {
  const conversation = await withAnyHost(async (api) =>
    api.call('history.get', await named(api, id, options)),
  );
  if (options.json) return printJson(conversation);
  printTable([
    ['MODEL', 'CONTEXT', ...USAGE_COLUMNS],
    [conversation.model ?? UNKNOWN, formatContext(conversation), ...usageCells(conversation)],
  ]);
}

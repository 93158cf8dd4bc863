import { Argument, type Command, Option } from 'commander';
import { ago } from '../../shared/elapsed.ts';
import { ReinsError } from '../../shared/errors.ts';
import { describeSettlement, KINDS, listItems, summaryOf, visibleText } from '../../shared/inbox.ts';
import type { Answer, ItemContent } from '../../shared/inbox-api.ts';
import { SESSION_ENV } from '../system/session-env.ts';
import { type Api, withAnyHost, withHost } from './host.ts';
import { print, printJson, printTable, remark } from './output.ts';

interface ListOptions {
  json?: boolean;
  waiting?: boolean;
  settled?: boolean;
}

const ACTIONS = ['approve', 'deny', 'reply', 'choose', 'resend', 'drop', 'dismiss'] as const;

export function addInboxCommands(program: Command): void {
  program
    .command('inbox')
    .description('list what needs you and what is new, or print one item whole')
    .argument('[item]', "an item's id")
    .addOption(new Option('--waiting', 'only what waits for an answer').conflicts('settled'))
    .option('--settled', 'what has been answered or dismissed')
    .option('--json', 'print JSON')
    .action((id: string | undefined, options: ListOptions) =>
      id === undefined ? list(options) : show(id, options),
    );

  program
    .command('answer')
    .description('answer an item of the inbox')
    .argument('<item>', "an item's id")
    .addArgument(new Argument('<action>').choices(ACTIONS))
    .argument('[text]', "the reply, the reason for a denial, or a choice's number")
    .allowUnknownOption()
    .action((id: string, action: (typeof ACTIONS)[number], text: string | undefined) =>
      withHost((api) => answer(api, id, action, text)),
    );

  program
    .command('explain')
    .description('say which evidence decided the state of a session')
    .argument('<id>', "a session's id, or a unique start of it")
    .option('--json', 'print JSON')
    .action(explain);
}

async function list({ json, waiting, settled }: ListOptions): Promise<void> {
  const view = waiting ? 'waiting' : settled ? 'settled' : 'open';
  const [items, { sessions }] = await withAnyHost((api) =>
    Promise.all([listItems(api, view), api.call('state.get', {})]),
  );
  if (json) return printJson(items);
  if (items.length === 0) return remark(settled ? 'Nothing has been settled.' : 'Nothing needs you.');
  const titles = new Map(sessions.map(({ id, title }) => [id, title]));
  printTable([
    ['ITEM', 'KIND', 'STATUS', 'WHEN', 'SESSION', 'WHAT'],
    ...items.map(({ id, content, read, settled, createdAt, sessionId }) => [
      ...[id, content.kind, settled?.outcome ?? (read ? 'read' : 'unread'), ago(createdAt), sessionId],
      `${titles.get(sessionId)}: ${summaryOf(content)}`,
    ]),
  ]);
}

function wholeText(content: ItemContent): (string | null)[] {
  switch (content.kind) {
    case 'approval':
      return [content.tool, content.warning ?? null, content.description, content.text];
    case 'question':
      return [content.text, content.choices.map((choice, index) => `${index + 1}. ${choice}`).join('\n')];
    case 'unconfirmed':
      return [content.reason, content.prompt];
    case 'report':
      return [content.title, content.markdown];
    case 'finished':
      return [];
    case 'limited':
      return [
        content.text,
        content.resetsAt ? `Resets at ${new Date(content.resetsAt).toLocaleString()}.` : null,
      ];
    default:
      return [content.text];
  }
}

async function show(id: string, { json }: ListOptions): Promise<void> {
  const item = await withAnyHost((api) => api.call('inbox.get', { id }));
  if (json) return printJson(item);
  const { content, sessionId, createdAt, settled } = item;
  const heading = `${KINDS[content.kind].label}, session ${sessionId}, ${ago(createdAt)}`;
  const ending =
    settled && `Settled: ${describeSettlement(settled)}.${settled.text ? ` ${settled.text}` : ''}`;
  print(visibleText([heading, ...wholeText(content), ending].filter(Boolean).join('\n\n')));
}

async function answer(
  api: Api,
  id: string,
  action: (typeof ACTIONS)[number],
  text: string | undefined,
): Promise<void> {
  const from = { session: process.env[SESSION_ENV.session] || undefined, pid: process.pid };
  const send = (answer: Answer) => api.call('inbox.answer', { id, answer, from });
  if (action === 'deny') await send({ action, text });
  else if (action === 'reply') await send({ action, text: text ?? '' });
  else if (action === 'choose') await send({ action: 'reply', text: await choiceOf(api, id, text) });
  else if (text !== undefined) throw new ReinsError('invalid', `"${action}" takes no text.`);
  else if (action === 'dismiss') await api.call('inbox.dismiss', { id, from });
  else await send({ action });
}

async function choiceOf(api: Api, id: string, number: string | undefined): Promise<string> {
  const { content } = await api.call('inbox.get', { id });
  const choices = content.kind === 'question' ? content.choices : [];
  if (choices.length === 0) throw new ReinsError('invalid', 'This item has no choices.');
  const choice = choices.find((_, index) => String(index + 1) === number);
  if (choice === undefined) throw new ReinsError('invalid', `Give a number from 1 to ${choices.length}.`);
  return choice;
}

async function explain(id: string, { json }: { json?: boolean }): Promise<void> {
  const explanation = await withAnyHost((api) => api.call('sessions.explain', { id }));
  if (json) return printJson(explanation);
  const { state, since, verdict, sources, limitedDetection } = explanation;
  print(`The state is ${state}, and last changed ${ago(since)}. ${verdict}`);
  if (limitedDetection) print(limitedDetection);
  if (sources.length > 0) print('');
  printTable(
    sources.map(({ decided, name, at, says }) => [`${decided ? '*' : ' '} ${name}`, at ? ago(at) : '', says]),
  );
}

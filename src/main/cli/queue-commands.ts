import type { Command } from 'commander';
import { isDisconnection, messageOf, ReinsError } from '../../shared/errors.ts';
import { summaryOf } from '../../shared/inbox.ts';
import type { Delivery } from '../../shared/model.ts';
import { type Api, withAnyHost, withHost } from './host.ts';
import { printJson, printTable, remark } from './output.ts';

interface SendOptions {
  asTyped?: boolean;
  key?: string;
}

export function addQueueCommands(program: Command): void {
  program
    .command('send')
    .description('submit a prompt, or a line to a shell')
    .argument('<ids>', "a session's id or a unique start of it, or several joined by commas")
    .argument('<text>')
    .option('--as-typed', 'let the CLI read the text as one of its own commands, such as /clear')
    .option('--key <key>', 'send it once to each session, however often the command is repeated')
    .allowUnknownOption()
    .action(send);

  const queue = program.command('queue').description("see and change a session's queued prompts");
  const onSession = (name: string, description: string, isDefault = false) =>
    queue.command(name, { isDefault }).description(description).argument('<id>', "the session's id");

  onSession('ls', 'list them, oldest first', true)
    .option('--json', 'print JSON, with the whole texts')
    .action(async (id: string, { json }: { json?: boolean }) => {
      const { prompts, obstacle } = await withAnyHost((api) => api.call('queue.list', { id }));
      if (json) return printJson(prompts);
      const gist = (prompt: string) => summaryOf({ kind: 'unconfirmed', prompt, reason: '' });
      printTable([
        ['PROMPT', 'STATE', 'TEXT'],
        ...prompts.map(({ id, standing, text }) => [id, standing, gist(text)]),
      ]);
      if (obstacle) remark(obstacle);
    });

  onSession('edit', 'replace the text of one')
    .argument('<prompt>', 'its id in "reins queue ls"')
    .argument('<text>')
    .allowUnknownOption()
    .action(async (id: string, prompt: string, text: string) => {
      await withHost((api) => api.call('queue.edit', { id, prompt, text }));
    });

  for (const [name, description] of [
    ['cancel', 'take prompts out of the queue'],
    ['release', 'let prompts go that were held when the session ended'],
  ] as const)
    onSession(name, description)
      .argument('[prompts...]', 'their ids in "reins queue ls"')
      .option('--all', 'every one')
      .action((id: string, named: string[], { all = false }: { all?: boolean }) => {
        if (all === named.length > 0) throw new ReinsError('invalid', 'Name the prompts, or pass --all.');
        return withHost(async (api) => {
          const prompts = all ? await untyped(api, id) : named;
          // Sent together, so that none is typed between two of the calls.
          await Promise.all(prompts.map((prompt) => api.call(`queue.${name}`, { id, prompt })));
        });
      });
}

async function untyped(api: Api, id: string): Promise<string[]> {
  const { prompts } = await api.call('queue.list', { id });
  return prompts.filter(({ standing }) => standing !== 'typing').map((prompt) => prompt.id);
}

async function send(names: string, text: string, options: SendOptions): Promise<void> {
  const ids = names.split(',').map((name) => name.trim());
  const [only] = ids;
  if (only !== undefined && ids.length === 1) return sendTo(only, text, options, '');

  // A mistyped id is found before anything is sent, and two names of one session count once.
  const sessions = await withAnyHost((api) => Promise.all(ids.map((id) => api.call('sessions.get', { id }))));
  const targets = [...new Set(sessions.map(({ id }) => id))];
  const failures: string[] = [];
  await Promise.all(
    targets.map((id) =>
      sendTo(id, text, options, `${id}: `).catch((error) => failures.push(`${id}: ${messageOf(error)}`)),
    ),
  );
  if (failures.length === 0) return;
  const summary = `${failures.length} of ${targets.length} sessions did not take the prompt.`;
  throw new ReinsError('refused', [summary, ...failures].join('\n'));
}

async function sendTo(
  id: string,
  text: string,
  { asTyped, key }: SendOptions,
  prefix: string,
): Promise<void> {
  const call = (api: Api) => api.call('sessions.send', { id, text, asTyped, key });
  const delivery: Delivery = await (key === undefined ? withHost : withAnyHost)(call).catch((error) => {
    if (!isDisconnection(error)) throw error;
    const advice = `The prompt may have been taken: "reins inspect ${id}" shows it. With --key, a repeat is safe.`;
    throw new ReinsError('disconnected', `${messageOf(error)} ${advice}`);
  });
  reportDelivery(delivery, prefix);
}

/** It throws unless the prompt has arrived or is on its way. */
export function reportDelivery(delivery: Delivery, prefix = ''): void {
  if (delivery.outcome === 'delivered') return;
  const { outcome, reason } = delivery;
  const message = `${outcome.charAt(0).toUpperCase()}${outcome.slice(1)}. ${reason}`;
  if (outcome === 'queued') remark(prefix + message);
  else throw new ReinsError('refused', outcome === 'unconfirmed' ? `${message} See "reins inbox".` : message);
}

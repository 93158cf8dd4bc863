import type { Command } from 'commander';
import { withAnyHost, withHost } from './host.ts';
import { addKeyOptions, type KeyOptions, keyFor } from './key-options.ts';
import { printJson, printTable } from './output.ts';

interface AddOptions extends KeyOptions {
  default?: boolean;
}

export function addAccountCommands(program: Command): void {
  const account = program.command('account').description('add, list and remove API keys and base URLs');

  addKeyOptions(account.command('add'), 'a base URL alone')
    .description('add or replace an account; its key is read from stdin or a hidden prompt')
    .argument('<harness>')
    .argument('<name>')
    .option('--default', 'use it for launches that name no account')
    .action(add);

  account
    .command('ls')
    .description('list the accounts; keys are never shown')
    .option('--json', 'print JSON')
    .action(list);

  account
    .command('rm')
    .description('remove an account, and its key from the keychain')
    .argument('<harness>')
    .argument('<name>')
    .action(async (harness: string, name: string) => {
      await withHost((api) => api.call('accounts.remove', { harness, name }));
    });
}

async function add(harness: string, name: string, options: AddOptions, command: Command): Promise<void> {
  const { baseUrl, keyEnv } = options;
  const key = await keyFor(command);
  await withHost((api) =>
    api.call('accounts.add', { harness, name, key, keyEnv, baseUrl, makeDefault: options.default }),
  );
}

async function list({ json }: { json?: boolean }): Promise<void> {
  const { settings } = await withAnyHost((api) => api.call('settings.resolve', {}));
  const accounts = Object.entries(settings.harnesses).flatMap(([harness, own]) =>
    Object.entries(own.accounts ?? {}).map(([name, { keyId, keyEnv, baseUrl }]) => ({
      harness,
      name,
      default: own.account === name,
      keyFrom: keyId ? 'keychain' : keyEnv ? `$${keyEnv}` : null,
      baseUrl: baseUrl ?? null,
    })),
  );
  if (json) return printJson(accounts);
  printTable([
    ['HARNESS', 'NAME', 'KEY', 'BASE URL'],
    ...accounts.map((each) => [
      each.harness,
      each.default ? `${each.name} (default)` : each.name,
      each.keyFrom ?? 'none',
      each.baseUrl ?? '',
    ]),
  ]);
}

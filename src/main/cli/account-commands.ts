import { type Command, Option } from 'commander';
import { ReinsError } from '../../shared/errors.ts';
import { withAnyHost, withHost } from './host.ts';
import { printJson, printTable } from './output.ts';
import { readSecret } from './questions.ts';

interface AddOptions {
  baseUrl?: string;
  keyEnv?: string;
  key: boolean;
  default?: boolean;
}

export function addAccountCommands(program: Command): void {
  const account = program.command('account').description('add, list and remove API keys and base URLs');

  account
    .command('add')
    .description('add or replace an account; its key is read from stdin or a hidden prompt')
    .argument('<harness>')
    .argument('<name>')
    .option('--base-url <url>', "the API's address; the default is the vendor's own")
    .option('--key-env <variable>', 'read the key from this variable at each launch, and store none')
    .addOption(new Option('--no-key', 'a base URL alone').conflicts('keyEnv'))
    .option('--default', 'use it for launches that name no account')
    // Commander's own message would repeat a key that was given as an option.
    .allowUnknownOption()
    .allowExcessArguments()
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

async function add(harness: string, name: string, options: AddOptions, { args }: Command): Promise<void> {
  if (args.length > 2 || args.some((word) => word.startsWith('-'))) {
    throw new ReinsError(
      'invalid',
      'Unexpected argument. A key is never one: see "reins account add --help".',
    );
  }
  const { baseUrl, keyEnv } = options;
  let key: string | undefined;
  if (options.key && keyEnv === undefined) {
    const { problem } = await withAnyHost((api) => api.call('keychain.check', {}));
    if (problem) {
      throw new ReinsError(
        'refused',
        `${problem} Reins stores keys nowhere else. Name a variable that holds the key instead: ` +
          `reins account add ${harness} ${name} --key-env VARIABLE`,
      );
    }
    key = await readSecret('API key (hidden): ');
    if (!key) throw new ReinsError('invalid', 'No key was given. For a base URL alone, add --no-key.');
  }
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

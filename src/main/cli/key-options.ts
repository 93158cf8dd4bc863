import { type Command, Option } from 'commander';
import { ReinsError } from '../../shared/errors.ts';
import { withAnyHost } from './host.ts';
import { readSecret } from './questions.ts';

export interface KeyOptions {
  baseUrl?: string;
  keyEnv?: string;
  key: boolean;
}

export function addKeyOptions(command: Command, withoutKey: string): Command {
  return (
    command
      .option('--base-url <url>', "the API's address; the default is the vendor's own")
      .option('--key-env <variable>', 'read the key from this variable at each use, and store none')
      .addOption(new Option('--no-key', withoutKey).conflicts('keyEnv'))
      // Commander's own message would repeat a key that was given as an option.
      .allowUnknownOption()
      .allowExcessArguments()
  );
}

/** The key to store, from stdin or a hidden prompt, unless the options say that there is none. */
export async function keyFor(command: Command): Promise<string | undefined> {
  const { args, registeredArguments, parent } = command;
  const name = `reins ${parent?.name()} ${command.name()}`;
  if (args.length > registeredArguments.length || args.some((word) => word.startsWith('-')))
    throw new ReinsError('invalid', `Unexpected argument. A key is never one: see "${name} --help".`);
  const { key: isWanted, keyEnv } = command.opts<KeyOptions>();
  if (!isWanted || keyEnv !== undefined) return undefined;

  const { problem } = await withAnyHost((api) => api.call('keychain.check', {}));
  if (problem) {
    throw new ReinsError(
      'refused',
      `${problem} Reins stores keys nowhere else. Name a variable that holds the key instead: ` +
        `${name} ${args.join(' ')} --key-env VARIABLE`,
    );
  }
  const key = await readSecret('API key (hidden): ');
  if (!key) throw new ReinsError('invalid', 'No key was given. For a base URL alone, add --no-key.');
  return key;
}

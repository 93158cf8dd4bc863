import type { CONFIG_API } from '../../shared/config-api.ts';
import type { Accounts } from '../credentials/accounts.ts';
import type { Keychain } from '../credentials/keychain.ts';
import type { Configuration } from '../settings/configuration.ts';
import type { Handlers } from './connection.ts';
import type { StateSources } from './state-feed.ts';

export interface ConfigParts extends StateSources {
  accounts: Accounts;
  configuration: Configuration;
  keychain: Keychain;
}

export function createConfigHandlers(parts: ConfigParts): Pick<Handlers, keyof typeof CONFIG_API> {
  const { accounts, catalog, configuration, packs, projects } = parts;
  const fileOf = (project: string) => configuration.fileOf(projects.get(project));

  return {
    'settings.set': async ({ path, value, project }) => {
      if (project === undefined) return parts.settings.set(path, value);
      await (await fileOf(project)).set(path, value);
      projects.changed.emit();
    },
    // A window asks whenever it gets the focus, which must not bring a login's questions each time.
    'settings.resolve': ({ project, variables }, { caller }) =>
      configuration.resolve(
        project === undefined ? undefined : projects.get(project),
        variables,
        caller === 'socket',
      ),
    'projects.trust': async ({ project, digest }) => {
      await (await fileOf(project)).trust(digest);
      projects.changed.emit();
    },

    'accounts.add': (input) => accounts.add(catalog.get(input.harness), input),
    'accounts.remove': ({ harness, name }) => accounts.remove(catalog.get(harness), name),
    'keychain.check': async () => ({ problem: await parts.keychain.problem() }),

    'packs.add': ({ source, name }) => packs.add(source, name),
    'packs.update': ({ name }) => packs.update(name),
    'packs.remove': ({ name }) => packs.remove(name),
  };
}

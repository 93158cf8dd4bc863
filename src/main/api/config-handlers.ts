import type { CONFIG_API } from '../../shared/config-api.ts';
import { ReinsError } from '../../shared/errors.ts';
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
  const harnessOf = (id: string) => {
    const harness = catalog.find(id);
    if (harness) return harness;
    const known = catalog.roster.map((each) => each.id).join(', ');
    throw new ReinsError('invalid', `There is no harness "${id}". The ids are ${known}.`);
  };

  return {
    'settings.set': ({ path, value, project }) => {
      if (project === undefined) return parts.settings.set(path, value);
      fileOf(project).set(path, value);
      projects.changed.emit();
    },
    'settings.resolve': ({ project, variables }) =>
      configuration.resolve(project === undefined ? undefined : projects.get(project), variables),
    'projects.trust': ({ project, digest }) => {
      fileOf(project).trust(digest);
      projects.changed.emit();
    },

    'accounts.add': (input) => accounts.add(harnessOf(input.harness), input),
    'accounts.remove': ({ harness, name }) => accounts.remove(harnessOf(harness), name),
    'keychain.check': async () => ({ problem: await parts.keychain.problem() }),

    'packs.add': ({ source, name }) => packs.add(source, name),
    'packs.update': ({ name }) => packs.update(name),
    'packs.remove': ({ name }) => packs.remove(name),
  };
}

import type { CONFIG_API } from '../../shared/config-api.ts';
import type { Accounts } from '../credentials/accounts.ts';
import type { Keychain } from '../credentials/keychain.ts';
import type { Configuration } from '../settings/configuration.ts';
import type { ProjectFile } from '../settings/project-file.ts';
import { Turns } from '../system/turns.ts';
import type { Handlers } from './connection.ts';
import type { StateSources } from './state-feed.ts';

export interface ConfigParts extends StateSources {
  accounts: Accounts;
  configuration: Configuration;
  keychain: Keychain;
}

export function createConfigHandlers(parts: ConfigParts): Pick<Handlers, keyof typeof CONFIG_API> {
  const { accounts, catalog, configuration, packs, projects } = parts;
  const edits = new Turns();
  async function editFile(name: string, edit: (file: ProjectFile) => Promise<void>): Promise<void> {
    const project = projects.get(name);
    await edits.take(project.id, async () => edit(await configuration.fileOf(project)));
    projects.changed.emit();
  }

  return {
    'settings.set': ({ path, value, project }) =>
      project === undefined
        ? parts.settings.set(path, value)
        : editFile(project, (file) => file.set(path, value)),
    // A window asks whenever it gets the focus, which must not bring a login's questions each time.
    'settings.resolve': ({ project, variables }, { caller }) =>
      configuration.resolve(
        project === undefined ? undefined : projects.get(project),
        variables,
        caller === 'socket',
      ),
    'projects.trust': ({ project, digest }) => editFile(project, (file) => file.trust(digest)),

    'accounts.add': (input) => accounts.add(catalog.get(input.harness), input),
    'accounts.remove': ({ harness, name }) => accounts.remove(catalog.get(harness), name),
    'keychain.check': async () => ({ problem: await parts.keychain.problem() }),

    'packs.add': ({ source, name }) => packs.add(source, name),
    'packs.update': ({ name }) => packs.update(name),
    'packs.remove': ({ name }) => packs.remove(name),
  };
}

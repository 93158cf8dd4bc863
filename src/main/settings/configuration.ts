import type { LayeredSettings } from '../../shared/config-api.ts';
import type { Project } from '../../shared/model.ts';
import type { LoginEnvironment } from '../environment/login-environment.ts';
import type { Store } from '../store/store.ts';
import type { Env } from '../system/session-env.ts';
import { settingVariables } from '../system/setting-variables.ts';
import { mergeLayers } from './layers.ts';
import type { Roster } from './parse-settings.ts';
import { ProjectFile } from './project-file.ts';
import type { SettingsFile } from './settings-file.ts';

/** Gathers every layer of the settings as it is now. */
export class Configuration {
  readonly #user: SettingsFile;
  readonly #login: LoginEnvironment;
  readonly #store: Store;
  readonly #roster: Roster;

  constructor(user: SettingsFile, login: LoginEnvironment, store: Store, roster: Roster) {
    this.#user = user;
    this.#login = login;
    this.#store = store;
    this.#roster = roster;
  }

  fileOf(project: Project): ProjectFile {
    return new ProjectFile(project, this.#store, this.#roster);
  }

  resolve(project: Project | undefined, callerVariables: Env = {}): LayeredSettings {
    const user = this.#user.require();
    const file = project && this.fileOf(project).read();
    const merged = mergeLayers({
      user,
      userKeys: this.#user.statedKeys,
      project: file?.settings ?? {},
      variables: [settingVariables(this.#login.env), callerVariables],
      harnessIds: this.#roster.map(({ id }) => id),
    });
    return { ...merged, projectFile: file?.state ?? null };
  }
}

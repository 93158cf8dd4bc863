import type { LayeredSettings } from '../../shared/config-api.ts';
import type { Project } from '../../shared/model.ts';
import type { Machines } from '../machines/machines.ts';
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
  readonly #machines: Machines;
  readonly #store: Store;
  readonly #roster: Roster;

  constructor(user: SettingsFile, machines: Machines, store: Store, roster: Roster) {
    this.#user = user;
    this.#machines = machines;
    this.#store = store;
    this.#roster = roster;
  }

  /** For a change, which is worth a login to the project's host. */
  async reachFile(project: Project): Promise<ProjectFile> {
    await this.#machines.reach(project.host);
    return this.#fileOf(project);
  }

  #fileOf(project: Project): ProjectFile {
    return new ProjectFile(this.#machines.get(project.host), project, this.#store, this.#roster);
  }

  async resolve(project: Project | undefined, callerVariables: Env = {}): Promise<LayeredSettings> {
    const user = this.#user.require();
    const file = project && (await this.#fileOf(project).read());
    const merged = mergeLayers({
      user,
      userKeys: this.#user.statedKeys,
      project: file?.settings ?? {},
      variables: [settingVariables(this.#machines.local.login.env), callerVariables],
      harnessIds: this.#roster.map(({ id }) => id),
    });
    return { ...merged, projectFile: file?.state ?? null };
  }
}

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

  async fileOf(project: Project, mayLogIn = true): Promise<ProjectFile> {
    const machine = mayLogIn ? await this.#machines.reach(project.host) : this.#machines.get(project.host);
    return new ProjectFile(machine, project, this.#store, this.#roster);
  }

  async resolve(
    project: Project | undefined,
    callerVariables: Env = {},
    mayLogIn = true,
  ): Promise<LayeredSettings> {
    const user = this.#user.require();
    const file = project && (await (await this.fileOf(project, mayLogIn)).read());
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

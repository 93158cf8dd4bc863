import type { CheckSetup } from '../../shared/checks-api.ts';
import type { Project } from '../../shared/model.ts';
import type { Configuration } from '../settings/configuration.ts';
import type { Store } from '../store/store.ts';
import { Signal } from '../system/signal.ts';

const DEFAULT_ROUNDS = 3;

/** This shape is stored. */
type Choice = { [Key in 'mode' | 'gate']?: CheckSetup[Key] | undefined };

/** A project's checks: what its trusted settings name, in the mode that the user has chosen. */
export class Setups {
  readonly chosen = new Signal();
  readonly #configuration: Configuration;
  readonly #store: Store;

  constructor(configuration: Configuration, store: Store) {
    this.#configuration = configuration;
    this.#store = store;
  }

  async of(project: Project, mayLogIn = false): Promise<CheckSetup> {
    const { settings, state } = await (await this.#configuration.fileOf(project, mayLogIn)).read();
    const { mode, gate } = this.#choiceOf(project);
    return {
      checkers: settings.checks ?? [],
      mode: mode ?? settings.checkMode ?? 'feedback',
      gate: gate ?? settings.checkGate ?? 'error',
      rounds: settings.checkRounds ?? DEFAULT_ROUNDS,
      notice: state.notice,
    };
  }

  choose(project: Project, { mode, gate }: Choice): void {
    const before = this.#choiceOf(project);
    this.#store.savePreference(
      `checks:${project.id}`,
      { mode: mode ?? before.mode, gate: gate ?? before.gate },
      true,
    );
    this.chosen.emit();
  }

  #choiceOf({ id }: Project): Choice {
    return (this.#store.preference(`checks:${id}`) as Choice | undefined) ?? {};
  }
}

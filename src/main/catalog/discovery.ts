import type { DiscoveryAdapter, HarnessRegistration, Probe } from '@reins/harness-sdk';
import * as z from 'zod';
import { messageOf } from '../../shared/errors.ts';
import { modelName } from '../../shared/names.ts';
import type { Program } from '../machines/machine.ts';
import type { Store } from '../store/store.ts';
import { Signal } from '../system/signal.ts';

/** Models come and go without a new release of the CLI. */
const FRESH_FOR_MS = 24 * 60 * 60 * 1000;
const MAX_NAMES = 500;
const KINDS = ['models', 'roles'] as const satisfies readonly (keyof DiscoveryAdapter)[];

const cachedSchema = z.object({ stamp: z.string(), at: z.number(), names: z.array(z.string()) });

type RunProbe = (file: string, probe: Probe<readonly string[]>) => Promise<readonly string[]>;

export interface Discovered {
  models: readonly string[];
  roles: readonly string[];
  discoveryProblem: string | null;
}

/** The models and roles that each CLI lists. Nothing waits for a probe: readers get the last answer. */
export class Discovery {
  readonly changed = new Signal();
  readonly #store: Store;
  readonly #where: string;
  readonly #run: RunProbe;
  readonly #problems = new Map<string, string>();
  readonly #running = new Map<string, Promise<void>>();

  /** `where` sets one machine's answers apart from another's. */
  constructor(store: Store, where: string, run: RunProbe) {
    this.#where = where;
    this.#store = store;
    this.#run = run;
  }

  of(harness: HarnessRegistration): Discovered {
    return {
      models: [...new Set([...(harness.models ?? []), ...(this.#cached(harness, 'models')?.names ?? [])])],
      roles: this.#cached(harness, 'roles')?.names ?? [],
      discoveryProblem: this.#problems.get(harness.id) ?? null,
    };
  }

  /** Never rejects. Without `force`, it runs only the probes whose answer is old or from another version. */
  update(harness: HarnessRegistration, program: Program, force: boolean): Promise<void> {
    const running =
      this.#running.get(harness.id) ??
      this.#ask(harness, program, force).finally(() => this.#running.delete(harness.id));
    this.#running.set(harness.id, running);
    return running;
  }

  async #ask(harness: HarnessRegistration, { path, stamp }: Program, force: boolean): Promise<void> {
    this.#problems.delete(harness.id);
    for (const kind of KINDS) {
      const probe = harness.discovery?.[kind];
      if (!probe) continue;
      try {
        const cached = this.#cached(harness, kind);
        if (!force && cached?.stamp === stamp && Math.abs(Date.now() - cached.at) < FRESH_FOR_MS) continue;
        const listed = new Set(await this.#run(path, probe));
        const names = [...listed].filter((name) => modelName.safeParse(name).success).slice(0, MAX_NAMES);
        this.#store.savePreference(`discovery:${harness.id}:${kind}${this.#where}`, {
          stamp,
          at: Date.now(),
          names,
        });
      } catch (error) {
        this.#problems.set(
          harness.id,
          `The ${kind} discovery of ${harness.label} failed: ${messageOf(error)}.`,
        );
      }
      this.changed.emit();
    }
  }

  #cached(harness: HarnessRegistration, kind: (typeof KINDS)[number]) {
    return cachedSchema.safeParse(this.#store.preference(`discovery:${harness.id}:${kind}${this.#where}`))
      .data;
  }
}

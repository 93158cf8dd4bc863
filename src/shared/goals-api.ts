import { POLICIES } from '@reins/harness-sdk';
import * as z from 'zod';
import { consent, id, method, prompt } from './api-method.ts';
import { GOAL_DEFAULTS, type Goal } from './goals.ts';
import { SANDBOX_KINDS } from './model.ts';
import { modelName, shortName } from './names.ts';

const MAX_OBJECTIVE_LENGTH = 20_000;
const MAX_TURNS = 200;
const MAX_MINUTES = 7 * 24 * 60;
const MAX_GOALS = 200;
const MAX_SUITE_LENGTH = 1_000_000;

const shellLine = prompt.max(8000).regex(/\S/, 'Give a line of sh');
const goal = {
  objective: prompt.max(MAX_OBJECTIVE_LENGTH).regex(/\S/, 'The objective is empty'),
  verify: shellLine,
  turns: z.int().min(1).max(MAX_TURNS).default(GOAL_DEFAULTS.turns),
  minutes: z.number().positive().max(MAX_MINUTES).default(GOAL_DEFAULTS.minutes),
};

export const suiteSchema = z.strictObject({
  goals: z
    .array(z.strictObject({ name: shortName, setup: shellLine.optional(), ...goal }))
    .min(1)
    .max(MAX_GOALS),
});

export interface EvalResult extends Pick<Goal, 'outcome' | 'note' | 'turns'> {
  goal: string;
  profile: string;
  seconds: number;
  /** Null if the CLI's transcript does not say. */
  tokens: number | null;
  /** Set if the session was kept. */
  sessionId: string | null;
}

export const GOALS_API = {
  'goals.start': method<Goal>()({ id, ...goal }),
  /** The turn that is under way goes on. */
  'goals.cancel': method()({ id }),
  /** Resolves once the goal is over, or with `orWaiting` once it has been waiting for a few seconds. */
  'goals.wait': method<Goal>()({ id, orWaiting: z.boolean().default(false) }),
  /** Pursues each goal of a suite with each profile, in a fresh worktree. It ends with the connection. */
  'evals.run': method<EvalResult[]>()({
    project: id,
    suite: z.string().max(MAX_SUITE_LENGTH),
    profiles: z.array(id).min(1).max(20),
    policy: z.enum(POLICIES).optional(),
    model: modelName.optional(),
    sandbox: z.enum(SANDBOX_KINDS).optional(),
    keep: z.boolean().default(false),
    consent,
  }),
  /** Ends the suites that this connection runs. */
  'evals.cancel': method()({}),
};

export interface GoalsEvents {
  /** To the caller of `evals.run`, as each is known. */
  evalResult: { result: EvalResult; total: number };
}

import { counted } from './counted.ts';

export const GOAL_DEFAULTS = { turns: 10, minutes: 60 } as const;

/** `waiting` is for the user, a usage limit or a host, and ends by itself. The last four are final. */
export const GOAL_OUTCOMES = {
  running: 'Running',
  waiting: 'Waiting',
  completed: 'Completed',
  'out-of-budget': 'Out of budget',
  cancelled: 'Cancelled',
  failed: 'Failed',
} as const;

/** This shape is stored. Changing it takes a migration. */
export interface Goal {
  id: string;
  objective: string;
  /** A line of `sh`. Only its success completes the goal. */
  verify: string;
  budget: { turns: number; minutes: number };
  /** The prompts that it has given. */
  turns: number;
  outcome: keyof typeof GOAL_OUTCOMES;
  /** Why it has that outcome. */
  note: string | null;
  /** How the command last failed. */
  failure: string | null;
  startedAt: number;
  endedAt: number | null;
}

export const isPursued = (goal: Goal | null | undefined): goal is Goal & { endedAt: null } =>
  goal?.endedAt === null;

export function describeGoal({ outcome, turns, budget, endedAt }: Goal): string {
  const progress = endedAt === null ? `turn ${turns} of ${budget.turns}` : counted(turns, 'turn');
  return `${GOAL_OUTCOMES[outcome]}, ${progress}`;
}

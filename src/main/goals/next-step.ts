import type { Goal } from '../../shared/goals.ts';
import type { Session } from '../../shared/model.ts';
import type { Prompt } from '../ledger/prompts.ts';

export interface Situation extends Pick<Session, 'state' | 'detail' | 'end'> {
  /** That of the goal's present turn. */
  prompt: Prompt['state'];
  isDone: boolean;
  wasInterrupted: boolean;
  now: number;
}

export type Standing = Pick<Goal, 'outcome' | 'note'>;

export const deadlineOf = ({ startedAt, budget }: Goal) => startedAt + budget.minutes * 60_000;

const WAITS: Partial<Record<Session['state'], string>> = {
  'needs-you': 'The agent needs you.',
  limited: 'The agent has reached a usage limit.',
  disconnected: 'The session is out of reach.',
  unknown: 'Nothing shows whether the agent is at work.',
};
const OUT_OF_TIME: Standing = { outcome: 'out-of-budget', note: 'Its time is up.' };

/** How a goal stands, or that its command is due. What the agent says plays no part. */
export function nextStep(goal: Goal, situation: Situation): Standing | 'verify' {
  const { state, end, prompt, isDone, wasInterrupted, now } = situation;
  if (end) return { outcome: end.reason === 'stopped' ? 'cancelled' : 'failed', note: end.message };
  if (prompt === 'withdrawn' || prompt === 'failed')
    return { outcome: 'cancelled', note: 'Its prompt was dropped.' };
  const isTurnOver = prompt === 'done' && isDone;
  if (isTurnOver && !wasInterrupted) return 'verify';
  if (now >= deadlineOf(goal)) return OUT_OF_TIME;
  if (isTurnOver)
    return { outcome: 'waiting', note: 'You interrupted the agent. It goes on after your next prompt.' };
  const note = prompt === 'unconfirmed' ? 'Its prompt may not have arrived. See the inbox.' : WAITS[state];
  return note ? { outcome: 'waiting', note } : { outcome: 'running', note: null };
}

/** What follows from the command's result. `failure` is null if it has passed. */
export function afterVerifying(
  goal: Goal,
  failure: string | null,
  { state, detail, now }: Situation,
): Partial<Goal> & Standing {
  if (failure === null) return { outcome: 'completed', note: 'The command has passed.', failure };
  if (state === 'error')
    return { outcome: 'failed', note: `The agent had an error. ${detail ?? ''}`.trim(), failure };
  if (now >= deadlineOf(goal)) return { ...OUT_OF_TIME, failure };
  if (goal.turns >= goal.budget.turns)
    return { outcome: 'out-of-budget', note: 'Its turns are used up.', failure };
  return { outcome: 'running', note: null, failure, turns: goal.turns + 1 };
}

export function promptOf({ objective, verify, failure, turns, budget }: Goal): string {
  if (failure === null)
    return `${objective}\n\nWhen you finish, Reins runs this command, which must succeed: ${verify}`;
  return [
    `The goal is not met yet. This is turn ${turns} of ${budget.turns}. Reins ran: ${verify}`,
    failure,
    `Go on until that command succeeds, and do not weaken it. The goal: ${objective}`,
  ].join('\n\n');
}

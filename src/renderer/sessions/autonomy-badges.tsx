import { Box, Flag, ListChecks } from 'lucide-react';
import { counted } from '../../shared/counted.ts';
import { describeGoal, type Goal } from '../../shared/goals.ts';
import type { Session } from '../../shared/model.ts';
import { runCommand } from '../commands/run.ts';
import { SANDBOX_TEXT } from '../harnesses/sandbox-picker.tsx';

export const GOAL_TONES: Partial<Record<Goal['outcome'], string>> = {
  completed: 'success',
  waiting: 'warning',
  'out-of-budget': 'danger',
  failed: 'danger',
};

/** What confines a session, and what it is being held to. */
export function AutonomyBadges({ session }: { session: Session }) {
  const { sandbox, findings, goal } = session;
  return (
    <>
      {sandbox && (
        <span className="badge" title={`${SANDBOX_TEXT[sandbox].label}: ${SANDBOX_TEXT[sandbox].note}`}>
          <Box aria-hidden />
          <span className="pane-roomy">Sandbox</span>
        </span>
      )}
      {goal && goal.outcome !== 'cancelled' && (
        <button
          type="button"
          className="badge"
          data-tone={GOAL_TONES[goal.outcome]}
          aria-label={`Goal: ${describeGoal(goal)}`}
          title={`Goal: ${describeGoal(goal)}`}
          onClick={() => runCommand('goal', { session })}
        >
          <Flag aria-hidden />
          <span className="pane-roomy">{describeGoal(goal)}</span>
        </button>
      )}
      {findings > 0 && (
        <button
          type="button"
          className="badge"
          data-tone="warning"
          aria-label={counted(findings, 'finding')}
          title={counted(findings, 'finding')}
          onClick={() => runCommand('checks', { session })}
        >
          <ListChecks aria-hidden />
          {findings.toLocaleString('en')}
        </button>
      )}
    </>
  );
}

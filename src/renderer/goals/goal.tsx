import { create } from 'zustand';
import { describeGoal, GOAL_DEFAULTS, type Goal, isPursued } from '../../shared/goals.ts';
import { visibleText } from '../../shared/inbox.ts';
import type { Session } from '../../shared/model.ts';
import { api } from '../host/connection.ts';
import { GOAL_TONES } from '../sessions/autonomy-badges.tsx';
import { Field, FormEnd, LongField } from '../settings/fields.tsx';
import { useAction } from '../settings/use-action.ts';
import { closeDialog } from '../ui/overlays.ts';
import { showError } from '../ui/toasts.tsx';
import './goals.css';

/** It outlives the dialog, so that Escape loses no text. */
const useDraft = create(() => ({
  objective: '',
  verify: '',
  turns: `${GOAL_DEFAULTS.turns}`,
  minutes: `${GOAL_DEFAULTS.minutes}`,
}));

export function GoalDialog({ session }: { session: Session }) {
  const { id, goal, end } = session;
  return (
    <>
      {goal && <Progress id={id} goal={goal} />}
      {!isPursued(goal) && !end && <GoalForm id={id} />}
    </>
  );
}

function Progress({ id, goal }: { id: string; goal: Goal }) {
  const { objective, verify, note, failure, outcome } = goal;
  return (
    <section className="card goal" aria-label="Latest goal">
      <div className="entry">
        <span className="badge" data-tone={GOAL_TONES[outcome]}>
          {describeGoal(goal)}
        </span>
        <p className="note grow">{note && visibleText(note)}</p>
        {goal.endedAt === null && (
          <button
            type="button"
            className="button"
            onClick={() => api.call('goals.cancel', { id }).catch(showError)}
          >
            Cancel goal
          </button>
        )}
      </div>
      <p>{objective}</p>
      <pre>{visibleText(`$ ${verify}\n${failure ?? ''}`.trim())}</pre>
    </section>
  );
}

function GoalForm({ id }: { id: string }) {
  const draft = useDraft();
  const field = (key: keyof typeof draft) => ({
    value: draft[key],
    required: true,
    onChange: (text: string) => useDraft.setState({ [key]: text }),
  });
  const { busy, error, run } = useAction(async () => {
    await api.call('goals.start', {
      id,
      ...draft,
      turns: Number(draft.turns),
      minutes: Number(draft.minutes),
    });
    useDraft.setState({ objective: '' });
    closeDialog();
  });
  return (
    <form className="form" onSubmit={run}>
      <LongField
        autoFocus
        label="Objective"
        placeholder="Make the failing tests pass."
        {...field('objective')}
      />
      <div className="field-wide">
        <Field label="Command that verifies it" placeholder="npm test" {...field('verify')} />
      </div>
      <Field label="Most turns" type="number" min={1} {...field('turns')} />
      <Field label="Most minutes" type="number" min={1} {...field('minutes')} />
      <p className="note">
        After each turn Reins runs the command, and prompts the agent again with its output until it succeeds.
        An agent that is still working when the time is up is stopped, and can be resumed.
      </p>
      <FormEnd action={{ busy, error }} label="Start" />
    </form>
  );
}

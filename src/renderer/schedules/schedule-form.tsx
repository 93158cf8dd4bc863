import { FolderGit2, UserRound } from 'lucide-react';
import { useState } from 'react';
import { HarnessIcon } from '../harnesses/harness-icon.tsx';
import { useUnattended } from '../harnesses/unattended.tsx';
import { api } from '../host/connection.ts';
import { agreeing } from '../sessions/actions.ts';
import { Field, FormEnd, LongField } from '../settings/fields.tsx';
import { useAction } from '../settings/use-action.ts';
import { Select } from '../ui/select.tsx';
import { clearDraft, fieldOf, useDraft } from './draft.ts';

export function ScheduleForm({ onDone }: { onDone(): void }) {
  const draft = useDraft();
  const { choices, agents, personas, pickers } = useUnattended();
  const starters = [
    ...agents.map((harness) => ({
      ...{ value: harness.id, label: harness.label, icon: <HarnessIcon harness={harness} /> },
      start: { profile: harness.defaultProfile },
    })),
    ...Object.keys(personas).map((persona) => ({
      ...{ value: `persona ${persona}`, label: persona, icon: <UserRound aria-hidden /> },
      start: { persona },
    })),
  ];
  const [chosen, choose] = useState<string>();
  const starter = starters.find(({ value }) => value === chosen) ?? starters[0];
  const [worktree, setWorktree] = useState(false);
  const { busy, error, run } = useAction(async () => {
    const { every: _, ...given } = draft;
    if (
      !(await agreeing((consent) =>
        api.call('schedules.add', { ...given, ...choices, ...starter?.start, worktree, consent }),
      ))
    )
      return;
    clearDraft();
    onDone();
  });
  return (
    <form className="form" aria-label="New schedule" onSubmit={run}>
      <LongField
        autoFocus
        label="Prompt"
        placeholder="Update the dependencies, and report what broke."
        {...fieldOf(draft, 'prompt')}
      />
      <Field label="Cron: minute, hour, day, month, weekday" {...fieldOf(draft, 'cron')} />
      <Field label="Time zone" {...fieldOf(draft, 'timeZone')} />
      <Field label="Name" placeholder="Optional" {...fieldOf(draft, 'name')} />
      <div className="form-pickers">
        <Select
          label="Agent"
          value={starter?.value ?? 'No agent is ready'}
          choices={starters}
          onChange={choose}
        />
        {pickers}
        <button
          type="button"
          className="picker"
          title="Give each run a fresh worktree"
          aria-pressed={worktree}
          onClick={() => setWorktree(!worktree)}
        >
          <FolderGit2 aria-hidden />
          Worktree
        </button>
      </div>
      <FormEnd action={{ busy, error }} label="Add" disabled={!starter} onCancel={onDone} />
    </form>
  );
}

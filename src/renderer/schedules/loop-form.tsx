import type { Session } from '../../shared/model.ts';
import { parseInterval } from '../../shared/schedules.ts';
import { api } from '../host/connection.ts';
import { Field, FormEnd, LongField } from '../settings/fields.tsx';
import { useAction } from '../settings/use-action.ts';
import { openDialog } from '../ui/overlays.ts';
import { clearDraft, fieldOf, useDraft } from './draft.ts';

export function LoopForm({ session }: { session: Session }) {
  const draft = useDraft();
  const { busy, error, run } = useAction(async () => {
    const { name, prompt, every } = draft;
    await api.call('schedules.loop', { session: session.id, name, prompt, seconds: parseInterval(every) });
    clearDraft();
    openDialog('schedules');
  });
  return (
    <form className="form" onSubmit={run}>
      <LongField
        autoFocus
        label="Prompt"
        placeholder="See whether CI has failed, and fix it."
        {...fieldOf(draft, 'prompt')}
      />
      <Field label="Every" placeholder="90s, 10m or 1h30m" {...fieldOf(draft, 'every')} />
      <Field label="Name" placeholder="Optional" {...fieldOf(draft, 'name')} />
      <p className="note">
        It goes to “{session.title}” whenever the last one has been answered, also with the window closed.
      </p>
      <FormEnd action={{ busy, error }} label="Start" />
    </form>
  );
}

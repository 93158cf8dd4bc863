import { useCallback, useState } from 'react';
import { api } from '../host/connection.ts';
import { useHost } from '../host/host-store.ts';
import { useAnswer } from '../host/use-answer.ts';
import { ErrorNote, TextRow } from '../settings/fields.tsx';
import { showError } from '../ui/toasts.tsx';

/** What goes with each request, and the notes that are part of it. */
export function Context({ project, pane }: { project: string; pane: string | undefined }) {
  const privacy = useHost((host) => host.settings.assistant.privacy);
  const [saves, setSaves] = useState(0);
  const { value, error } = useAnswer(
    useCallback(
      () =>
        Promise.all([
          api.call('assistant.context', { project, pane }),
          api.call('assistant.memory', { project }),
        ]),
      [project, pane],
    ),
    `${saves} ${privacy}`,
  );
  const [context, memory] = value ?? [];
  async function save(text: string): Promise<boolean> {
    const saved = await api.call('assistant.remember', { project, text }).then(
      () => true,
      (failure) => void showError(failure),
    );
    setSaves(saves + 1);
    return saved === true;
  }
  return (
    <section className="chat-context" aria-label="Context">
      <ErrorNote error={error} />
      {context === null && <p className="note">Privacy mode is on, so no context is sent.</p>}
      {context && <pre>{context}</pre>}
      {memory && (
        <TextRow
          label="Notes"
          note="What the assistant should know of this project, up to 8 KB."
          value={memory.text}
          save={save}
        />
      )}
    </section>
  );
}

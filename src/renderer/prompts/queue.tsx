import { X } from 'lucide-react';
import { useCallback, useEffect, useRef, useState } from 'react';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import type { QueuedPrompt } from '../../shared/ledger-api.ts';
import type { Session } from '../../shared/model.ts';
import { api } from '../host/connection.ts';
import { useLive } from '../host/use-live.ts';
import { showError } from '../ui/toasts.tsx';
import { restoreDraft } from './actions.ts';

const HELD = 'The session ended first, so these go only once you release them.';

export function Queue({ session }: { session: Session }) {
  const { id, title, state, held } = session;
  const { value, error } = useLive(
    'queue',
    // What holds a queue up changes with the state.
    useCallback(() => api.call('queue.list', { id }), [id, state]),
  );
  return (
    <section className="card prompt-queue" aria-label={`Queue of ${title}`}>
      <div>
        <h3 className="truncate">Queued for {title}</h3>
        <p className="note">{error ?? (held > 0 ? HELD : value?.obstacle)}</p>
      </div>
      {value?.prompts.map((prompt) => (
        <Row key={prompt.id} sessionId={id} prompt={prompt} />
      ))}
    </section>
  );
}

function Row({ sessionId: id, prompt }: { sessionId: string; prompt: QueuedPrompt }) {
  const [edited, setEdited] = useState<string>();
  const unsaved = useRef<string>(undefined);
  const isTyping = prompt.standing === 'typing';

  const save = useCallback(() => {
    const text = unsaved.current;
    unsaved.current = undefined;
    if (text === undefined) return;
    api.call('queue.edit', { id, prompt: prompt.id, text }).catch((error) => {
      setEdited(undefined);
      if (text.trim() === '') return showError(error);
      restoreDraft(text);
      const isGone = error instanceof ReinsError && error.code === 'not-found';
      showError(
        `${isGone ? 'That prompt had left the queue.' : messageOf(error)} Your edit is kept as a new prompt, unsent.`,
      );
    });
  }, [id, prompt.id]);
  // The row goes when its turn comes, which can be in the middle of an edit.
  useEffect(() => save, [save]);
  if (edited === prompt.text && unsaved.current === undefined) setEdited(undefined);

  const act = (action: 'cancel' | 'release') => () =>
    api.call(`queue.${action}`, { id, prompt: prompt.id }).catch(showError);
  return (
    <div className="prompt-row">
      <textarea
        className="input"
        aria-label="Queued prompt"
        readOnly={isTyping}
        value={edited ?? prompt.text}
        onChange={({ target }) => {
          unsaved.current = target.value;
          setEdited(target.value);
        }}
        onBlur={save}
      />
      {prompt.standing === 'held' && (
        <button type="button" className="button" onClick={act('release')}>
          Release
        </button>
      )}
      <button
        type="button"
        className="icon-button"
        aria-label="Cancel this prompt"
        title="Cancel this prompt"
        disabled={isTyping}
        onClick={act('cancel')}
      >
        <X aria-hidden />
      </button>
    </div>
  );
}

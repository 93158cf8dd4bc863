import { type KeyboardEvent, useState } from 'react';
import { create } from 'zustand';
import type { Suggestion } from '../../shared/assistant-api.ts';
import type { Session } from '../../shared/model.ts';
import { api } from '../host/connection.ts';
import { ErrorNote, Field, LongField } from '../settings/fields.tsx';
import { useAction } from '../settings/use-action.ts';
import { insertLine } from '../terminal/spare-display.ts';
import { isComposing } from '../ui/focus.ts';
import { closeDialog } from '../ui/overlays.ts';
import './assistant.css';

const useWords = create(() => '');

/** The command is only put at the prompt. It takes the user's own Enter, in the terminal, to run it. */
export function Suggest({ session: { id, projectId, state } }: { session: Session }) {
  const words = useWords();
  const [suggestion, setSuggestion] = useState<Suggestion>();
  const { busy, error, run } = useAction(async () => {
    setSuggestion(undefined);
    setSuggestion(await api.call('assistant.suggest', { project: projectId, pane: id, words }));
  });
  // In a dialog of the agent's, letters are answers.
  const canInsert = state !== 'needs-you' && state !== 'disconnected';

  function insert({ command }: Suggestion) {
    if (!canInsert) return;
    insertLine(id, command);
    useWords.setState('');
    closeDialog();
  }
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== 'Enter' || isComposing(event)) return;
    event.preventDefault();
    // An Enter that is still held from the question is no review.
    if (suggestion && !event.repeat) insert(suggestion);
  }

  return (
    <form className="form suggest" onSubmit={run}>
      <div className="field-wide">
        <Field
          autoFocus
          required
          label="What should it do?"
          placeholder="Find the five largest files here"
          value={words}
          onChange={(text) => useWords.setState(text)}
        />
      </div>
      {suggestion && (
        <LongField
          autoFocus
          label="Command"
          spellCheck={false}
          value={suggestion.command}
          onChange={(command) => setSuggestion({ ...suggestion, command })}
          onKeyDown={onKeyDown}
        />
      )}
      {suggestion?.warning && (
        <p className="note" data-tone="danger">
          {suggestion.warning}
        </p>
      )}
      <ErrorNote error={error} />
      <footer>
        <p className="note grow">
          {canInsert
            ? 'Nothing runs until you press Enter in the terminal.'
            : 'The session takes no command now.'}
        </p>
        <button
          type="submit"
          className="button"
          data-kind={suggestion ? undefined : 'primary'}
          disabled={busy}
        >
          {busy ? 'Asking…' : suggestion ? 'Ask again' : 'Ask'}
        </button>
        {suggestion && (
          <button
            type="button"
            className="button"
            data-kind="primary"
            disabled={!canInsert}
            onClick={() => insert(suggestion)}
          >
            Insert
          </button>
        )}
      </footer>
    </form>
  );
}

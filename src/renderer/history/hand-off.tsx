import { type FormEvent, useCallback, useState } from 'react';
import { messageOf } from '../../shared/errors.ts';
import { isPlainTerminal, whyUnavailable } from '../harnesses/availability.ts';
import { HarnessIcon } from '../harnesses/harness-icon.tsx';
import { api } from '../host/connection.ts';
import { useAnswer } from '../host/use-answer.ts';
import { useHarnessesOn } from '../hosts/remotes.ts';
import { closeDialog } from '../ui/overlays.ts';
import { Select } from '../ui/select.tsx';
import { type ConversationName, startFromDialog } from './actions.ts';
import './history.css';

export function HandOff({ source }: { source: ConversationName }) {
  const harnesses = useHarnessesOn(source.host).filter((each) => !isPlainTerminal(each));
  const [chosen, choose] = useState<string>();
  const [edited, setEdited] = useState<string>();
  const [starting, setStarting] = useState(false);
  const [failure, setFailure] = useState<string>();
  const { value: original, error } = useAnswer(
    useCallback(async () => {
      await api.call('history.refresh', {});
      return api.call('history.brief', source);
    }, [source]),
  );
  const brief = edited ?? original;
  const usable = harnesses.filter((each) => !whyUnavailable(each));
  const target = usable.find(({ id }) => (chosen ? id === chosen : id !== source.harness)) ?? usable[0];

  function submit(event: FormEvent) {
    event.preventDefault();
    if (!target || !brief) return;
    setStarting(true);
    startFromDialog((options) =>
      api.call('history.handOff', { ...source, profile: target.defaultProfile, brief, ...options }),
    )
      .catch((problem) => setFailure(messageOf(problem)))
      .finally(() => setStarting(false));
  }

  return (
    <form className="hand-off" onSubmit={submit}>
      <p className="note">
        A new session starts in the same folder, with this brief as its first prompt and your default policy.
        Change it as you like. The conversation itself stays as it is.
      </p>
      <textarea
        // biome-ignore lint/a11y/noAutofocus: the screen loads after its dialog has placed the focus.
        autoFocus
        className="input"
        aria-label="Brief"
        placeholder={original === undefined && !error ? 'Reading the conversation…' : undefined}
        readOnly={original === undefined}
        value={brief ?? ''}
        onChange={(event) => setEdited(event.target.value)}
      />
      {(failure ?? error) && (
        <p className="note" data-tone="danger" role="alert">
          {failure ?? error}
        </p>
      )}
      <footer>
        <small>To</small>
        <Select
          label="Hand off to"
          value={target?.id ?? 'No CLI is installed'}
          onChange={choose}
          choices={harnesses.map((each) => {
            const note = whyUnavailable(each);
            return {
              value: each.id,
              label: each.label,
              icon: <HarnessIcon harness={each} />,
              note,
              disabled: Boolean(note),
            };
          })}
        />
        <span className="grow" />
        <button type="button" className="button" onClick={closeDialog}>
          Cancel
        </button>
        <button
          type="submit"
          className="button"
          data-kind="primary"
          disabled={starting || !target || !brief?.trim()}
        >
          Start session
        </button>
      </footer>
    </form>
  );
}

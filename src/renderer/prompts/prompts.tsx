import type { FormEvent, KeyboardEvent } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { Session } from '../../shared/model.ts';
import { sessionsInOrder, takesPrompts, useHost } from '../host/host-store.ts';
import { Whereabouts } from '../inbox/item-card.tsx';
import { StateIcon } from '../sessions/state-icon.tsx';
import { isComposing } from '../ui/focus.ts';
import { sendDraft, useDraft } from './actions.ts';
import { Queue } from './queue.tsx';
import './prompts.css';

export function Prompts() {
  const agents = useHost(
    useShallow((host) => sessionsInOrder(host).filter((each) => takesPrompts(host, each))),
  );
  const withQueues = useHost(
    useShallow((host) => sessionsInOrder(host).filter(({ queued, held }) => queued + held > 0)),
  );
  return (
    <div className="screen-column prompts">
      <Composer agents={agents} />
      {withQueues.map((session) => (
        <Queue key={session.id} session={session} />
      ))}
    </div>
  );
}

function Composer({ agents }: { agents: Session[] }) {
  const { text, targets } = useDraft();
  const chosen = agents.filter(({ id }) => targets.includes(id));
  const canSend = chosen.length > 0 && text.trim() !== '';
  const hasAll = chosen.length === agents.length;
  const choose = (ids: string[]) => useDraft.setState({ targets: ids });

  function submit(event: FormEvent | KeyboardEvent): void {
    event.preventDefault();
    if (canSend) void sendDraft(chosen);
  }

  return (
    <form onSubmit={submit}>
      <textarea
        // biome-ignore lint/a11y/noAutofocus: the screen loads after its dialog has placed the focus.
        autoFocus
        className="input"
        aria-label="New prompt"
        placeholder="A prompt for one agent or several. A busy one gets it after its turn."
        value={text}
        onChange={({ target }) => useDraft.setState({ text: target.value })}
        onKeyDown={(event) =>
          event.key === 'Enter' && !event.shiftKey && !isComposing(event) && submit(event)
        }
      />
      <fieldset className="prompt-targets" aria-label="Send to">
        {agents.length === 0 && <p className="note">No agent is running.</p>}
        {agents.map((session) => (
          <label key={session.id}>
            <input
              type="checkbox"
              checked={targets.includes(session.id)}
              onChange={({ target }) =>
                choose(target.checked ? [...targets, session.id] : targets.filter((id) => id !== session.id))
              }
            />
            <StateIcon state={session.state} />
            <span className="prompt-title truncate">{session.title}</span>
            <Whereabouts session={session} />
          </label>
        ))}
      </fieldset>
      <footer>
        {agents.length > 1 && (
          <button
            type="button"
            className="button"
            data-kind="quiet"
            onClick={() => choose(hasAll ? [] : agents.map(({ id }) => id))}
          >
            {hasAll ? 'Choose none' : 'Choose all'}
          </button>
        )}
        <span className="grow" />
        <button type="submit" className="button" data-kind="primary" disabled={!canSend}>
          {chosen.length > 1 ? `Send to ${chosen.length}` : 'Send'}
        </button>
      </footer>
    </form>
  );
}

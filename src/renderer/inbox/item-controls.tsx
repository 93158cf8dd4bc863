import { type FormEvent, type KeyboardEvent, type ReactNode, useRef } from 'react';
import { create } from 'zustand';
import { KINDS, visibleText } from '../../shared/inbox.ts';
import type { Answer, InboxItem } from '../../shared/inbox-api.ts';
import { api } from '../host/connection.ts';
import { isInPanel, useSession } from '../host/host-store.ts';
import { isComposing } from '../ui/focus.ts';
import { showError } from '../ui/toasts.tsx';
import { goToTerminal } from './actions.ts';
import { useSteady } from './use-steady.ts';

const MAX_DRAFTS = 100;

/** What has been typed outlives its card, which goes when an answer is on its way or the screen is closed. */
const useDrafts = create<{ drafts: Map<string, string> }>(() => ({ drafts: new Map() }));

function saveDraft(key: string, text: string): void {
  const others = [...useDrafts.getState().drafts].filter(([each]) => each !== key).slice(1 - MAX_DRAFTS);
  useDrafts.setState({ drafts: new Map(text ? [...others, [key, text]] : others) });
}

interface Props {
  item: InboxItem;
  /** The user has answered or dismissed it here. */
  onDone?(): void;
}

/** `data-key` is the key by which the inbox reaches a control. */
export function ItemControls({ item, onDone }: Props) {
  const { id, sessionId, content } = item;
  const { waits, dismissible } = KINDS[content.kind];
  const ended = useSession(sessionId)?.end;
  const controls = useRef<HTMLFormElement>(null);
  const { steady, ifSteady } = useSteady(controls);
  // A reply to news is the session's next prompt, whichever item is the latest by then.
  const draftKey = waits ? id : sessionId;
  const text = useDrafts(({ drafts }) => drafts.get(draftKey) ?? '');

  function answer(answer: Answer): void {
    const sent = api.call('inbox.answer', { id, answer });
    saveDraft(draftKey, '');
    sent.catch((error) => {
      if (text) saveDraft(draftKey, text);
      showError(error);
    });
    onDone?.();
  }

  function dismiss(): void {
    api.call('inbox.dismiss', { id }).catch(showError);
    onDone?.();
  }

  const deny = () => answer({ action: 'deny', text: text.trim() || undefined });
  function submit(event: FormEvent | KeyboardEvent): void {
    event.preventDefault();
    if (text.trim() === '') return;
    if (content.kind === 'approval') deny();
    else answer({ action: 'reply', text });
  }

  const button = (label: ReactNode, key: string | undefined, act: () => void, kind?: string) => (
    <button
      key={String(label)}
      type="button"
      className="button"
      data-kind={kind}
      data-key={key}
      aria-disabled={!steady}
      onClick={ifSteady(act)}
    >
      {label}
    </button>
  );
  const field = (label: string, placeholder: string) => (
    <textarea
      className="input"
      rows={1}
      data-key="r"
      aria-label={label}
      placeholder={placeholder}
      value={text}
      onChange={({ target }) => saveDraft(draftKey, target.value)}
      onKeyDown={(event) => {
        const plain = !event.shiftKey && !event.ctrlKey && !event.metaKey;
        if (event.key === 'Enter' && plain && !isComposing(event)) submit(event);
      }}
    />
  );
  const takesReply = content.kind === 'question' ? content.freeText : !waits && !ended;

  return (
    <form ref={controls} className="item-controls" onSubmit={submit}>
      {content.kind === 'question' && (
        <div className="item-choices">
          {content.choices.map((choice, index) =>
            button(visibleText(choice), String(index + 1), () => answer({ action: 'reply', text: choice })),
          )}
        </div>
      )}
      {content.kind === 'approval' && field('Reason', 'Why not? Enter denies with this reason')}
      {takesReply && field('Reply', waits ? 'Your answer' : 'Reply with the next prompt')}
      <div className="item-buttons">
        {content.kind === 'approval' && [
          button('Approve', 'approve', () => answer({ action: 'approve' }), 'primary'),
          button('Deny', 'd', deny),
        ]}
        {content.kind === 'unconfirmed' && [
          button('Send again', undefined, () => answer({ action: 'resend' }), 'primary'),
          button('Drop', undefined, () => answer({ action: 'drop' })),
        ]}
        {takesReply && (
          <button type="submit" className="button" data-kind="primary" disabled={text.trim() === ''}>
            Send
          </button>
        )}
        {dismissible && (
          <button
            type="button"
            className="button"
            data-key={waits ? undefined : 'e'}
            onClick={waits ? ifSteady(dismiss) : dismiss}
          >
            Dismiss
          </button>
        )}
        <OpenTerminal sessionId={sessionId} main={content.kind === 'dialog'} />
      </div>
    </form>
  );
}

export function OpenTerminal({ sessionId, main }: { sessionId: string; main?: boolean }) {
  const session = useSession(sessionId);
  const label = session && isInPanel(session) ? 'Open chat' : 'Open terminal';
  return (
    <button
      type="button"
      className="button"
      data-kind={main ? 'primary' : 'quiet'}
      data-key="o"
      onClick={() => goToTerminal(sessionId)}
    >
      {main ? 'Answer in the terminal' : label}
    </button>
  );
}

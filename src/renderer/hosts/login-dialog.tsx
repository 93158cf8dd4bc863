import { Dialog } from 'radix-ui';
import { type FormEvent, useEffect, useLayoutEffect } from 'react';
import type { LoginQuestion } from '../../shared/remote-api.ts';
import { api } from '../host/connection.ts';
import { useHost } from '../host/host-store.ts';
import { leavePicker } from '../ui/focus.ts';
import { useOverlays } from '../ui/overlays.ts';
import { showError } from '../ui/toasts.tsx';
import './hosts.css';

/**
 * What `ssh` asks during a login that the user began. A reconnection waits for "Sign in" instead: a field that
 * took the keyboard unasked would send to the server what was being typed for an agent.
 */
export function LoginDialog() {
  const asking = useHost(({ hosts }) =>
    hosts.find(({ status, question }) => question && status === 'connecting'),
  );
  useEffect(() => api.notify('hosts.watchQuestions', { canAnswer: true }), []);
  if (!asking?.question) return null;
  return <Question key={asking.question.id} host={asking.name} question={asking.question} />;
}

function Question({ host, question: { id, kind, text } }: { host: string; question: LoginQuestion }) {
  useLayoutEffect(() => {
    useOverlays.setState({ loggingIn: true });
    return () => useOverlays.setState({ loggingIn: false });
  }, []);
  const answer = (typed: string | null) =>
    api.call('hosts.answer', { host, question: id, answer: typed }).catch(showError);
  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    void answer(kind === 'secret' ? String(new FormData(event.currentTarget).get('answer')) : 'yes');
  }
  const isKey = kind === 'host-key';

  return (
    <Dialog.Root open onOpenChange={() => answer(null)}>
      <Dialog.Portal>
        <Dialog.Overlay className="scrim" />
        <Dialog.Content
          className="dialog question login"
          onCloseAutoFocus={leavePicker}
          onInteractOutside={(event) => event.preventDefault()}
        >
          <Dialog.Title className="dialog-title">
            {isKey ? `Trust ${host}?` : `Sign in to ${host}`}
          </Dialog.Title>
          <form onSubmit={submit}>
            {/* The buttons stand for the words that ssh wants typed. */}
            <Dialog.Description>{text.replace(/ \(yes\/no.*\)\?$/, '?')}</Dialog.Description>
            {kind === 'secret' && (
              <input className="input" type="password" name="answer" aria-label="Answer" autoComplete="off" />
            )}
            <footer>
              <Dialog.Close className="button">Cancel</Dialog.Close>
              {kind !== 'notice' && (
                <button type="submit" className="button" data-kind="primary">
                  {isKey ? 'Trust and connect' : 'Continue'}
                </button>
              )}
            </footer>
          </form>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

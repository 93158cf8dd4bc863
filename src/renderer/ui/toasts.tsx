import { CircleAlert, X } from 'lucide-react';
import { create } from 'zustand';
import { messageOf } from '../../shared/errors.ts';
import { focusPane } from './focus.ts';

const MAX_TOASTS = 4;

export const useErrors = create<{ messages: string[] }>(() => ({ messages: [] }));

/** An error stays until it is dismissed: the user may be looking at another window. */
export function showError(error: unknown): void {
  const message = messageOf(error);
  useErrors.setState(({ messages }) => ({
    messages: [...messages.filter((each) => each !== message), message].slice(-MAX_TOASTS),
  }));
}

function dismiss(message: string): void {
  useErrors.setState(({ messages }) => ({ messages: messages.filter((each) => each !== message) }));
  focusPane();
}

export function Toasts() {
  const messages = useErrors((errors) => errors.messages);
  return (
    <div className="toasts" aria-live="assertive">
      {messages.map((message) => (
        <div key={message} className="toast" role="alert">
          <CircleAlert aria-hidden />
          <p>{message}</p>
          <button type="button" className="icon-button" aria-label="Dismiss" onClick={() => dismiss(message)}>
            <X aria-hidden />
          </button>
        </div>
      ))}
    </div>
  );
}

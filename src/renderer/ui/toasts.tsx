import { CircleAlert, Info, X } from 'lucide-react';
import { create } from 'zustand';
import { messageOf } from '../../shared/errors.ts';
import { focusPane } from './focus.ts';

const MAX_TOASTS = 4;
const NOTE_MS = 10_000;

export const useErrors = create<{ messages: string[] }>(() => ({ messages: [] }));

/** An error stays until it is dismissed: the user may be looking at another window. */
export function showError(error: unknown): void {
  const message = messageOf(error);
  useErrors.setState(({ messages }) => ({
    messages: [...messages.filter((each) => each !== message), message].slice(-MAX_TOASTS),
  }));
}

const useNotes = create<{ notes: string[] }>(() => ({ notes: [] }));

/** For what is worth knowing and needs nothing done. The same words are shown once. */
export function showNote(note: string): void {
  if (useNotes.getState().notes.includes(note)) return;
  useNotes.setState(({ notes }) => ({ notes: [...notes, note].slice(-MAX_TOASTS) }));
  setTimeout(
    () => useNotes.setState(({ notes }) => ({ notes: notes.filter((each) => each !== note) })),
    NOTE_MS,
  );
}

function dismiss(message: string): void {
  useErrors.setState(({ messages }) => ({ messages: messages.filter((each) => each !== message) }));
  focusPane();
}

export function Toasts() {
  const messages = useErrors((errors) => errors.messages);
  const notes = useNotes((state) => state.notes);
  return (
    <div className="toasts" aria-live="assertive">
      {notes.map((note) => (
        <div key={note} className="toast" data-tone="note" role="status">
          <Info aria-hidden />
          <p>{note}</p>
        </div>
      ))}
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

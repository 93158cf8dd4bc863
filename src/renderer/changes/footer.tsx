import { useCallback, useState } from 'react';
import { MAX_FILE_MB } from '../../shared/changes.ts';
import { counted } from '../../shared/counted.ts';
import { visibleText } from '../../shared/inbox.ts';
import { api } from '../host/connection.ts';
import { useAnswer } from '../host/use-answer.ts';
import { ErrorNote } from '../settings/fields.tsx';
import { useAction } from '../settings/use-action.ts';
import { CommentField } from './diff.tsx';
import { placeOf, sendComments, useDrafts } from './drafts.ts';

/** Every comment is here too, also one whose line has gone from the diff. */
export function Comments({ id }: { id: string }) {
  const own = useDrafts((drafts) => drafts.comments).filter(({ sessionId }) => sessionId === id);
  const written = own.filter(({ text }) => text.trim() !== '');
  const [isOpen, setOpen] = useState(false);
  const { busy, error, run } = useAction(() => sendComments(id, written));
  if (own.length === 0) return null;
  return (
    <footer className="changes-comments">
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>{counted(own.length, 'comment')}</summary>
        {isOpen &&
          own.map((comment) => (
            <div key={placeOf(comment) + comment.code}>
              <p className="note">{visibleText(placeOf(comment))}</p>
              <CommentField comment={comment} label={`Comment on ${placeOf(comment)}`} />
            </div>
          ))}
      </details>
      <button
        type="button"
        className="button"
        data-kind="primary"
        disabled={busy || written.length === 0}
        onClick={run}
      >
        Send to the agent
      </button>
      <ErrorNote error={error} />
    </footer>
  );
}

function Ignored({ id }: { id: string }) {
  const { value, error } = useAnswer(useCallback(() => api.call('changes.ignored', { id }), [id]));
  if (!value) return <ErrorNote error={error} />;
  const more = value.total - value.items.length;
  return (
    <p className="note">
      <strong>Ignored:</strong> {visibleText(value.items.join(', ')) || 'nothing'}
      {more > 0 && ` and ${more} more`}
    </p>
  );
}

export function LeftOut({ id, files }: { id: string; files: readonly string[] }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details className="changes-left-out" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        Checkpoints leave out ignored files{files.length > 0 && ` and ${counted(files.length, 'other')}`}
      </summary>
      {files.length > 0 && (
        <p className="note">
          <strong>Unreadable or over {MAX_FILE_MB} MB:</strong> {visibleText(files.join(', '))}
        </p>
      )}
      {isOpen && <Ignored id={id} />}
    </details>
  );
}

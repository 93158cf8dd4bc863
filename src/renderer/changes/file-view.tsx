import { Columns2, Pencil, UnfoldVertical } from 'lucide-react';
import { useCallback, useState } from 'react';
import type { ChangedFile, Hunk, Range } from '../../shared/changes-api.ts';
import { visibleText } from '../../shared/inbox.ts';
import { api } from '../host/connection.ts';
import { useAnswer } from '../host/use-answer.ts';
import { ErrorNote } from '../settings/fields.tsx';
import { useAction } from '../settings/use-action.ts';
import { showError } from '../ui/toasts.tsx';
import { Diff } from './diff.tsx';
import { type Edit, setEdit, useDrafts } from './drafts.ts';

interface Props extends Range {
  id: string;
  file: ChangedFile;
  /** An earlier turn is history, and a rewind is the way to change it. */
  isPast: boolean;
  /** The files have turned out not to be as shown. */
  onStale(): void;
}

export function FileView({ id, from, to, file, isPast, onStale }: Props) {
  const { key, path, oldPath, note } = file;
  const [whole, setWhole] = useState(false);
  const split = useDrafts((drafts) => drafts.split);
  // Every action names the checkpoints of the diff on show, which may be older than the list.
  const { value: shown, error } = useAnswer(
    useCallback(
      async () => ({ range: { id, from, to }, diff: await api.call('changes.read', { id, from, to, key }) }),
      [id, from, to, key],
    ),
    file,
  );

  function decide(action: 'keep' | 'revert', hunk?: Hunk): void {
    if (!shown) return;
    const request = { ...shown.range, hunk: hunk?.id };
    const call =
      action === 'keep'
        ? api.call('changes.keep', { ...request, keys: [key] })
        : api.call('changes.revert', { ...request, key });
    call.catch((failure) => {
      showError(failure);
      onStale();
    });
  }

  const name = visibleText(oldPath === null ? path : `${oldPath} → ${path}`);
  const isEmpty = shown?.diff.hunks.length === 0 && !whole;
  return (
    <section className="file-view" aria-label={name}>
      <header>
        <span className="truncate grow" title={name}>
          {name} {note && <small>{note}</small>}
        </span>
        <button
          type="button"
          className="icon-button"
          aria-label="Whole file"
          title="Whole file"
          aria-pressed={whole}
          onClick={() => setWhole(!whole)}
        >
          <UnfoldVertical aria-hidden />
        </button>
        <button
          type="button"
          className="icon-button"
          aria-label="Side by side"
          title="Side by side"
          aria-pressed={split}
          onClick={() => useDrafts.setState({ split: !split })}
        >
          <Columns2 aria-hidden />
        </button>
        {!isPast && (
          <>
            <button
              type="button"
              className="icon-button"
              aria-label="Edit"
              title="Edit"
              disabled={!shown?.diff.editable}
              onClick={() =>
                shown &&
                setEdit(id, { from: shown.range.from, to: shown.range.to, key, path, text: shown.diff.after })
              }
            >
              <Pencil aria-hidden />
            </button>
            <button type="button" className="button" disabled={!shown} onClick={() => decide('revert')}>
              Revert
            </button>
            <button
              type="button"
              className="button"
              data-kind="primary"
              disabled={!shown || file.kept}
              onClick={() => decide('keep')}
            >
              Keep
            </button>
          </>
        )}
      </header>
      <ErrorNote error={error} />
      {shown && (shown.diff.unshown || isEmpty) ? (
        <p className="note">{shown.diff.unshown ?? 'No line has changed.'}</p>
      ) : (
        shown && (
          <Diff
            sessionId={id}
            {...{ path, whole }}
            diff={shown.diff}
            showsKept={isPast || file.kept}
            decide={isPast ? undefined : decide}
          />
        )
      )}
    </section>
  );
}

export function Editor({ id, edit }: { id: string; edit: Edit }) {
  const { path, ...request } = edit;
  const { busy, error, run } = useAction(async () => {
    await api.call('changes.save', { id, ...request });
    setEdit(id, undefined);
  });
  return (
    <form className="file-view" onSubmit={run}>
      <header>
        <span className="truncate grow">{visibleText(path)}</span>
        <button type="button" className="button" onClick={() => setEdit(id, undefined)}>
          Discard
        </button>
        <button type="submit" className="button" data-kind="primary" disabled={busy}>
          Save
        </button>
      </header>
      <ErrorNote error={error} />
      <textarea
        // biome-ignore lint/a11y/noAutofocus: the user has just asked to edit.
        autoFocus
        className="file-editor"
        aria-label="File"
        spellCheck={false}
        value={edit.text}
        onChange={({ target }) => setEdit(id, { ...edit, text: target.value })}
      />
    </form>
  );
}

import { Folder, FolderOpen } from 'lucide-react';
import { type KeyboardEvent, useEffect, useId, useState } from 'react';
import { formatAddress, parseAddress } from '../../shared/address.ts';
import { messageOf } from '../../shared/errors.ts';
import { api, isDesktop } from '../host/connection.ts';
import { openLauncher } from '../launcher/actions.ts';
import { isComposing } from '../ui/focus.ts';
import { closeDialog } from '../ui/overlays.ts';
import './projects.css';

const withSlash = (folder: string) => (/[\\/]$/.test(folder) ? folder : `${folder}/`);

function useSuggestions(host: string | null, path: string, onError: (message: string) => void): string[] {
  const [found, setFound] = useState<string[]>([]);
  useEffect(() => {
    if (!path) return setFound([]);
    let current = true;
    api.call('folders.complete', { path: formatAddress({ host, path }) }).then(
      (folders) =>
        current && setFound(host === null ? folders : folders.map((each) => parseAddress(each).path)),
      (error) => current && onError(messageOf(error)),
    );
    return () => {
      current = false;
    };
  }, [host, path, onError]);
  return found;
}

/** Enter adds the path as typed. Tab, or Enter on a suggestion, completes it. */
export function FolderForm({ host }: { host: string | null }) {
  const listId = useId();
  const [path, setPath] = useState(host === null ? '' : '~/');
  const [active, setActive] = useState(-1);
  const [error, setError] = useState('');
  const suggestions = useSuggestions(host, path, setError);
  useEffect(() => {
    document.getElementById(`${listId}-${active}`)?.scrollIntoView({ block: 'nearest' });
  }, [listId, active]);

  function edit(next: string) {
    setPath(next);
    setActive(-1);
    setError('');
  }
  async function add(choose: () => Promise<string | null> | string) {
    try {
      const folder = await choose();
      if (!folder) return;
      const project = await api.call('projects.add', { path: formatAddress({ host, path: folder }) });
      closeDialog();
      openLauncher(project);
    } catch (failure) {
      setError(messageOf(failure));
    }
  }
  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    // After a slash there is nothing to complete, and Tab moves on as usual.
    const tabTo = suggestions[active] ?? (path === withSlash(path) ? undefined : suggestions[0]);
    const completion =
      event.key === 'Enter' ? suggestions[active] : event.key === 'Tab' && !event.shiftKey && tabTo;
    if (completion) edit(withSlash(completion));
    else if (event.key === 'ArrowDown') setActive(Math.min(active + 1, suggestions.length - 1));
    else if (event.key === 'ArrowUp') setActive(Math.max(active - 1, -1));
    else return;
    event.preventDefault();
  }

  return (
    <form
      className="folder-form"
      onSubmit={(event) => {
        event.preventDefault();
        void add(() => path.trim());
      }}
    >
      <div className="folder-row">
        <input
          className="input"
          role="combobox"
          aria-label="Project folder"
          aria-autocomplete="list"
          aria-controls={listId}
          aria-expanded={suggestions.length > 0}
          aria-activedescendant={active < 0 ? undefined : `${listId}-${active}`}
          aria-invalid={error !== ''}
          placeholder="~/code/my-project"
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
          // biome-ignore lint/a11y/noAutofocus: the field is the whole purpose of its screen
          autoFocus
          value={path}
          onChange={(event) => edit(event.target.value)}
          onKeyDown={onKeyDown}
        />
        {isDesktop && host === null && (
          <button
            type="button"
            className="button"
            onClick={() => add(() => api.call('desktop.pickFolder', {}))}
          >
            <FolderOpen aria-hidden />
            Browse…
          </button>
        )}
        <button type="submit" className="button" data-kind="primary">
          Add project
        </button>
      </div>
      {error && (
        <p className="note" role="alert" data-tone="danger">
          {error}
        </p>
      )}
      <div
        id={listId}
        className="folder-list"
        role="listbox"
        tabIndex={-1}
        aria-label="Folders"
        hidden={suggestions.length === 0}
      >
        {suggestions.map((folder, index) => (
          <div
            key={folder}
            id={`${listId}-${index}`}
            className="menu-item"
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            data-selected={index === active}
            onMouseDown={(event) => {
              event.preventDefault();
              edit(withSlash(folder));
            }}
          >
            <Folder aria-hidden />
            <span className="truncate" title={folder}>
              {folder.split(/[\\/]/).findLast(Boolean)}
            </span>
          </div>
        ))}
      </div>
    </form>
  );
}

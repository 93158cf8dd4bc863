import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { focusPane, isComposing } from './focus.ts';
import { type RenamePlace, useOverlays } from './overlays.ts';
import { showError } from './toasts.tsx';

const MAX_NAME_LENGTH = 200;

interface Props {
  id: string;
  place: RenamePlace;
  label: string;
  value: string;
  onRename(value: string): Promise<unknown>;
  children: ReactNode;
}

/** Shows its children, or a field in their place during a rename, which a double click starts. */
export function Renamable({ id, place, children, ...field }: Props) {
  const editing = useOverlays(({ renaming }) => renaming?.id === id && renaming.place === place);
  if (editing) return <RenameField {...field} />;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the Rename command is the way in by keyboard
    <div className="contents" onDoubleClick={() => useOverlays.setState({ renaming: { id, place } })}>
      {children}
    </div>
  );
}

function stopRenaming(): void {
  useOverlays.setState({ renaming: null });
  focusPane();
}

function RenameField({ label, value, onRename }: Pick<Props, 'label' | 'value' | 'onRename'>) {
  const input = useRef<HTMLInputElement>(null);
  const initial = useRef(value).current;
  useLayoutEffect(() => {
    input.current?.focus();
    input.current?.select();
    // The row or pane can go away in mid-edit, and the terminals must then get the keyboard back.
    const { renaming } = useOverlays.getState();
    return () => {
      if (useOverlays.getState().renaming === renaming) stopRenaming();
    };
  }, []);

  return (
    <input
      ref={input}
      className="input rename"
      aria-label={label}
      defaultValue={initial}
      maxLength={MAX_NAME_LENGTH}
      onBlur={({ target }) => {
        if (target.value !== initial) onRename(target.value).catch(showError);
        stopRenaming();
      }}
      onKeyDown={(event) => {
        event.stopPropagation();
        if (isComposing(event) || (event.key !== 'Enter' && event.key !== 'Escape')) return;
        event.preventDefault();
        if (event.key === 'Escape') event.currentTarget.value = initial;
        event.currentTarget.blur();
      }}
    />
  );
}

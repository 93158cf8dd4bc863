import { ContextMenu } from 'radix-ui';
import { type ReactNode, useRef, useState } from 'react';
import { copySelection, IS_MAC } from './keys.ts';
import type { SessionView } from './session-view.ts';

const CHORD = IS_MAC ? '⌘' : 'Ctrl+Shift+';
const NOTICE_MS = 5000;

async function paste({ terminal, notices }: SessionView): Promise<void> {
  try {
    terminal.paste(await navigator.clipboard.readText());
  } catch {
    notices.setState({ problem: `This page may not read the clipboard. Press ${CHORD}V to paste.` });
    setTimeout(() => notices.setState({ problem: undefined }), NOTICE_MS);
  }
}

interface Props {
  view: SessionView | undefined;
  live: boolean;
  children: ReactNode;
}

export function TerminalMenu({ view, live, children }: Props) {
  const [hasSelection, setHasSelection] = useState(false);
  const chosen = useRef<(view: SessionView) => unknown>(undefined);
  const items: { label: string; key: string; enabled: boolean; run(view: SessionView): unknown }[] = [
    { label: 'Copy', key: 'C', enabled: hasSelection, run: ({ terminal }) => copySelection(terminal) },
    { label: 'Paste', key: 'V', enabled: live, run: paste },
    { label: 'Select all', key: 'A', enabled: true, run: ({ terminal }) => terminal.selectAll() },
  ];
  // The menu traps the focus while it is open, so the choice is carried out afterwards.
  const onClosed = (event: Event) => {
    event.preventDefault();
    view?.terminal.focus();
    if (view) chosen.current?.(view);
    chosen.current = undefined;
  };

  return (
    <ContextMenu.Root onOpenChange={() => setHasSelection(view?.terminal.hasSelection() ?? false)}>
      <ContextMenu.Trigger asChild>{children}</ContextMenu.Trigger>
      <ContextMenu.Portal>
        <ContextMenu.Content className="menu" collisionPadding={8} onCloseAutoFocus={onClosed}>
          <ContextMenu.Group className="menu-group">
            {items.map(({ label, key, enabled, run }) => (
              <ContextMenu.Item
                key={label}
                className="menu-item"
                disabled={!enabled}
                onSelect={() => {
                  chosen.current = run;
                }}
              >
                {label}
                <span className="terminal-menu-keys">{CHORD + key}</span>
              </ContextMenu.Item>
            ))}
          </ContextMenu.Group>
        </ContextMenu.Content>
      </ContextMenu.Portal>
    </ContextMenu.Root>
  );
}

import { ContextMenu } from 'radix-ui';
import { type ReactNode, useRef, useState } from 'react';
import { explain } from '../assistant/actions.ts';
import { useHost } from '../host/host-store.ts';
import type { Display } from './display.ts';
import { copySelection, selectAll } from './keys.ts';
import { CHORD, pasteClipboard } from './paste.ts';

interface Props {
  display: Display | undefined;
  live: boolean;
  children: ReactNode;
}

function explainSelection({ view, terminal }: Display): void {
  const session = useHost.getState().sessions.get(view?.sessionId ?? '');
  if (session) explain(session, terminal.getSelection());
}

export function TerminalMenu({ display, live, children }: Props) {
  const [hasSelection, setHasSelection] = useState(false);
  const chosen = useRef<(display: Display) => unknown>(undefined);
  const items: { label: string; key?: string; enabled: boolean; run(display: Display): unknown }[] = [
    { label: 'Copy', key: 'C', enabled: hasSelection, run: copySelection },
    { label: 'Paste', key: 'V', enabled: live, run: pasteClipboard },
    { label: 'Select all', key: 'A', enabled: true, run: selectAll },
    { label: 'Explain this', enabled: hasSelection, run: explainSelection },
  ];
  // The menu traps the focus while it is open, so the choice is carried out afterwards.
  const onClosed = (event: Event) => {
    event.preventDefault();
    display?.terminal.focus();
    if (display) chosen.current?.(display);
    chosen.current = undefined;
  };

  return (
    <ContextMenu.Root onOpenChange={() => setHasSelection(display?.terminal.hasSelection() ?? false)}>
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
                {key && <span className="terminal-menu-keys">{CHORD + key}</span>}
              </ContextMenu.Item>
            ))}
          </ContextMenu.Group>
        </ContextMenu.Content>
      </ContextMenu.Portal>
    </ContextMenu.Root>
  );
}

import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import type { ReactNode } from 'react';
import { leaveOverlay, takesShortcuts } from './focus.ts';
import { closeDialog } from './overlays.ts';

interface Props {
  title: string;
  className: string;
  /** Keeps the title for screen readers only, with no header. */
  bare?: boolean;
  children: ReactNode;
}

function close(): void {
  // A field saves when it loses the focus, which removing it from the page would not tell it.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  closeDialog();
}

/** While a screen's content loads, the first control is Close, which an Enter typed ahead would press. */
function spareCloseButton(event: Event): void {
  const dialog = event.target as HTMLElement;
  if (!dialog.querySelector('button, input, textarea')?.matches('.dialog-close')) return;
  event.preventDefault();
  dialog.focus();
}

export function Dialog({ title, className, bare, children }: Props) {
  return (
    <Radix.Root open onOpenChange={close}>
      <Radix.Portal>
        <Radix.Overlay className="scrim" />
        <Radix.Content
          className={`dialog ${className}`}
          aria-describedby={undefined}
          onOpenAutoFocus={spareCloseButton}
          onCloseAutoFocus={leaveOverlay}
          onEscapeKeyDown={(event) => {
            if (takesShortcuts(event.target)) event.preventDefault();
          }}
          onInteractOutside={(event) => {
            if (event.target instanceof Element && event.target.closest('.toasts')) event.preventDefault();
          }}
        >
          <Radix.Title className={bare ? 'visually-hidden' : 'dialog-title'}>{title}</Radix.Title>
          {children}
          {!bare && (
            <Radix.Close className="icon-button dialog-close" aria-label="Close">
              <X aria-hidden />
            </Radix.Close>
          )}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

import { touchScreen } from './media.ts';
import { isCovered, useOverlays } from './overlays.ts';

let pending: (() => void) | undefined;

/** Gives the keyboard to the focused pane's terminal or prompt, once React has drawn the current change. */
export function focusPane(): void {
  queueMicrotask(() => {
    // On a phone the keyboard would cover half of what the user came to read.
    if (touchScreen.matches || isCovered(useOverlays.getState())) return;
    document.querySelector<HTMLElement>('.pane[data-focused] textarea, .first-run input')?.focus();
  });
}

/** For a button that ends with the keyboard in a terminal. Losing the focus and taking it back redraws it twice. */
export function keepTerminalFocus(event: { button: number; preventDefault(): void }): void {
  if (event.button === 0 && document.activeElement?.closest('.xterm')) event.preventDefault();
}

/** An open menu or dialog traps the focus, so what the user chose in it runs only after it has closed. */
export function afterOverlay(action: () => void): void {
  pending = action;
}

/** For an overlay's `onCloseAutoFocus`. */
export function leaveOverlay(event: Event): void {
  event.preventDefault();
  const action = pending;
  pending = undefined;
  focusPane();
  if (action) queueMicrotask(action);
}

/** A picker in a pane hands the keyboard back to the prompt. One in a dialog keeps it. */
export function leavePicker(event: Event): void {
  if (!isCovered(useOverlays.getState())) leaveOverlay(event);
}

/** Enter and Escape belong to the input method while it composes. Safari marks that only by key code. */
export function isComposing({ nativeEvent }: { nativeEvent: KeyboardEvent }): boolean {
  return nativeEvent.isComposing || nativeEvent.keyCode === 229;
}

/** A control that is recording a shortcut gets every key, Escape too. */
export const takesShortcuts = (target: EventTarget | null) =>
  target instanceof Element && target.matches('[data-takes-shortcuts]');

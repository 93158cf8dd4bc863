import { ArrowDown, ArrowLeft, ArrowRight, ArrowUp, CornerDownLeft, Keyboard } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Display } from './display.ts';

/** What agents need and a phone's keyboard lacks. xterm reads `keyCode`, and encodes each for the program's modes. */
const KEYS: { label: string; face: ReactNode; event: KeyboardEventInit }[] = [
  { label: 'Escape', face: 'Esc', event: { key: 'Escape', keyCode: 27 } },
  { label: 'Tab', face: 'Tab', event: { key: 'Tab', keyCode: 9 } },
  { label: 'Shift+Tab', face: '⇧Tab', event: { key: 'Tab', keyCode: 9, shiftKey: true } },
  { label: 'Ctrl+C', face: '^C', event: { key: 'c', code: 'KeyC', keyCode: 67, ctrlKey: true } },
  { label: 'Left', face: <ArrowLeft aria-hidden />, event: { key: 'ArrowLeft', keyCode: 37 } },
  { label: 'Up', face: <ArrowUp aria-hidden />, event: { key: 'ArrowUp', keyCode: 38 } },
  { label: 'Down', face: <ArrowDown aria-hidden />, event: { key: 'ArrowDown', keyCode: 40 } },
  { label: 'Right', face: <ArrowRight aria-hidden />, event: { key: 'ArrowRight', keyCode: 39 } },
  { label: 'Enter', face: <CornerDownLeft aria-hidden />, event: { key: 'Enter', keyCode: 13 } },
];

export function TouchKeys({ display }: { display: Display }) {
  const { terminal } = display;
  const press = (event: KeyboardEventInit) =>
    terminal.textarea?.dispatchEvent(
      new KeyboardEvent('keydown', { code: event.key, cancelable: true, ...event }),
    );
  return (
    // A tap must not take the focus, which would close the keyboard.
    <div
      className="touch-keys"
      role="toolbar"
      aria-label="Terminal keys"
      onMouseDown={(event) => event.preventDefault()}
    >
      {KEYS.map(({ label, face, event }) => (
        <button key={label} type="button" aria-label={label} onClick={() => press(event)}>
          {face}
        </button>
      ))}
      <button
        type="button"
        aria-label="Show or hide the keyboard"
        onClick={() => (display.hasFocus ? terminal.blur() : terminal.focus())}
      >
        <Keyboard aria-hidden />
      </button>
    </div>
  );
}

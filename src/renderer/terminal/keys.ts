import { hiddenModes } from '../../shared/terminal/internals.ts';
import type { Display } from './display.ts';
import { muteComposition } from './drawn-internals.ts';
import { routeKey } from './key-routes.ts';

export const IS_MAC = navigator.platform.startsWith('Mac');

/** Alt+Enter, which agents take for a new line when they cannot be told of Shift. */
const NEW_LINE = '\x1b\r';
const BACKSPACE = '\x7f';

/** Goes through xterm's own `copy` handler, so it needs neither a permission nor a secure origin. */
export function copySelection(display: Display): void {
  // It may follow a Select all that is still waiting.
  display.withScrollback(() => {
    if (!display.terminal.hasSelection()) return;
    display.terminal.focus();
    document.execCommand('copy');
  });
}

export function selectAll(display: Display): void {
  display.withScrollback(() => display.terminal.selectAll());
}

/** Returns whether xterm should send the key to the program. */
function handleKeyDown(display: Display, event: KeyboardEvent): boolean {
  const { terminal } = display;
  const route = routeKey(event, {
    mac: IS_MAC,
    optionAsAlt: terminal.options.macOptionIsMeta === true,
    kitty: hiddenModes(terminal).kittyFlags !== 0,
  });
  if (route === 'program' || route === 'system') return route === 'program';
  if (route === 'page-up' && terminal.buffer.active.type === 'alternate') return true;
  event.preventDefault();
  if (route === 'copy') copySelection(display);
  else if (route === 'select-all') selectAll(display);
  else if (route === 'page-up') display.withScrollback(() => terminal.scrollPages(-1));
  else terminal.input(NEW_LINE);
  return false;
}

/**
 * Text that no key press has sent is taken from the one event that commits it. xterm has three paths for it,
 * two of them on timers, and fast typing makes them double or drop a syllable.
 */
function handleText({ terminal, element }: Display): void {
  muteComposition(terminal);
  element.addEventListener('compositionend', ({ data }) => data && terminal.input(data));
  element.addEventListener(
    'input',
    (event) => {
      event.stopPropagation();
      const { inputType, data, isComposing } = event as InputEvent;
      if (isComposing) return;
      if (inputType === 'insertText' && data) terminal.input(data);
      // A phone's keyboard reports no keys.
      if (inputType === 'deleteContentBackward') terminal.input(BACKSPACE);
    },
    true,
  );
}

export function handleKeys(display: Display): void {
  const { terminal } = display;
  handleText(display);
  // The kitty protocol reports releases. A program must not hear one for a key that it never saw pressed.
  const pressed = new Set<string>();
  terminal.textarea?.addEventListener('blur', () => pressed.clear());
  terminal.attachCustomKeyEventHandler((event) => {
    if (event.type === 'keyup') return pressed.delete(event.code);
    const forProgram = event.type === 'keydown' && handleKeyDown(display, event);
    if (forProgram) pressed.add(event.code);
    return forProgram;
  });
}

import type { Terminal } from '@xterm/xterm';
import { hiddenModes } from '../../shared/terminal/internals.ts';

export const IS_MAC = navigator.platform.startsWith('Mac');

/** Alt+Enter, which agents take for a new line when they cannot be told of Shift. */
const NEW_LINE = '\x1b\r';

/** Goes through xterm's own `copy` handler, so it needs neither a permission nor a secure origin. */
export function copySelection(terminal: Terminal): void {
  if (!terminal.hasSelection()) return;
  terminal.focus();
  document.execCommand('copy');
}

function isChord(event: KeyboardEvent, letter: string): boolean {
  const held = IS_MAC ? event.metaKey && !event.ctrlKey : event.ctrlKey && event.shiftKey && !event.metaKey;
  // A layout without Latin letters has its shortcuts where a US keyboard has them.
  const pressed = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace('Key', '');
  return held && !event.altKey && pressed === letter;
}

/** Returns whether xterm should send the key to the program. */
function handleKeyDown(terminal: Terminal, event: KeyboardEvent): boolean {
  // Left alone, this makes the browser fire `paste`, which xterm handles.
  if (isChord(event, 'V')) return false;
  const onlyShift = event.shiftKey && !event.ctrlKey && !event.altKey && !event.metaKey;
  if (isChord(event, 'C')) copySelection(terminal);
  else if (isChord(event, 'A')) terminal.selectAll();
  else if (event.key === 'Enter' && onlyShift && !event.isComposing && !hiddenModes(terminal).kittyFlags) {
    terminal.input(NEW_LINE);
  } else return !(IS_MAC && event.metaKey && event.key.length === 1);
  event.preventDefault();
  return false;
}

export function handleKeys(terminal: Terminal): void {
  // The kitty protocol reports releases. A program must not hear one for a key that it never saw pressed.
  const pressed = new Set<string>();
  terminal.textarea?.addEventListener('blur', () => pressed.clear());
  terminal.attachCustomKeyEventHandler((event) => {
    if (event.type === 'keyup') return pressed.delete(event.code);
    if (event.type !== 'keydown') return true;
    const forProgram = handleKeyDown(terminal, event);
    if (forProgram) pressed.add(event.code);
    return forProgram;
  });
}

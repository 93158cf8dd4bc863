import type { Display } from './display.ts';

const CLIPBOARD_OSC = 52;

function decode(base64: string): string | undefined {
  try {
    return new TextDecoder().decode(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
  } catch {
    return undefined;
  }
}

/**
 * Lets a program put text on the clipboard, and never read it. Only the terminal that has the keyboard may do
 * so unasked. A snapshot holds no such sequence, so nothing is copied twice.
 */
export function handleProgramCopy(display: Display): void {
  display.terminal.parser.registerOscHandler(CLIPBOARD_OSC, (request) => {
    const payload = request.slice(request.indexOf(';') + 1);
    if (payload === '?' || payload === '') return true;
    const text = decode(payload);
    if (text === undefined) {
      display.say('The program tried to copy text that is too long or damaged. The clipboard is unchanged.');
      return true;
    }
    const count = [...text].length;
    const amount = `${count.toLocaleString('en')} character${count === 1 ? '' : 's'}`;
    const offer = () => display.say(`The program offers ${amount} to copy`, text);
    if (display.hasFocus && isSecureContext)
      navigator.clipboard.writeText(text).then(() => display.say(`The program copied ${amount}`), offer);
    else offer();
    return true;
  });
}

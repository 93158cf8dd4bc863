import type { InputAdapter } from '@reins/harness-sdk';

const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';
export const ENTER = '\r';
const CONTROL_PICTURES = 0x2400;

/** A control character could end the paste or act as a key, so it is shown as its symbol instead. */
function printable(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]/gu, (control) => {
    const code = control.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : '\ufffd';
  });
}

/** The text as it lands in the input box. */
export function typedText(text: string, literal: InputAdapter['literal']): string {
  const clean = printable(text).replace(/\n+$/, '');
  return literal?.(clean) ?? clean;
}

/** The bytes that enter a text and submit it once. */
export function keystrokes(text: string, literal: InputAdapter['literal'], bracketed: boolean): string {
  const body = typedText(text, literal);
  return bracketed ? `${PASTE_START}${body}${PASTE_END}${ENTER}` : `${body}${ENTER}`;
}

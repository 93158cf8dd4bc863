const PASTE = /\x1b\[200~.*?(?:\x1b\[201~|$)/s;
const KEY = /\x1b\[M.{3}|\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|\x1b.|[^\0-\x1f\x7f]+|./s;
const TOKENS = new RegExp(`${PASTE.source}|${KEY.source}`, 'gs');
/** A key in the kitty protocol: its code, modifiers, event type and final character. */
const KITTY_KEY = /^\x1b\[(\d*)[\d:]*(?:;(\d*)(?::(\d))?[\d:;]*)?([uAB])$/;

const KEY_RELEASE = '3';
const SHIFT = 1;
const CONTROL = 4;
const LOCKS = 64 | 128;
const KEYPAD_ENTER = 57414;
/** Kitty numbers the keypad's digits and signs from here, among keys that type nothing. */
const KEYPAD_START = 57399;

/** The same key as a terminal without the kitty protocol would send it, as far as `typedAfter` cares. */
function legacyKey(token: string): string {
  const [, digits, modifierField, event, final] = KITTY_KEY.exec(token) ?? [];
  if (!final) return token;
  if (event === KEY_RELEASE) return '';
  if (final !== 'u') return `\x1bO${final}`;
  const code = Number(digits);
  const modifiers = (Number(modifierField || 1) - 1) & ~LOCKS;
  if (code === 13 || code === KEYPAD_ENTER) return modifiers ? '\n' : '\r';
  if (modifiers === CONTROL && code >= 97 && code <= 122) return String.fromCharCode(code - 96);
  const functional = code >= 0xe000 && code <= 0xf8ff && !(code >= KEYPAD_START && code < KEYPAD_ENTER);
  return modifiers & ~SHIFT || code < 32 || code === 127 || functional ? '' : 'x';
}

/** Enter, Ctrl+C and Ctrl+U. */
const ENDS_LINE = /^[\r\x03\x15]$/;
/** Text, a paste, a new line in a draft, and the keys that recall history: Up, Down, Ctrl+N, P, R and Y. */
const ADDS_TEXT = /^(?:[^\0-\x1f\x7f]|\x1b\[200~|\x1b\r|\x1bO[AB]|[\n\x0e\x10\x12\x19])/;

/** Whether the user has an unsent line after this input, given whether they had one before. */
export function typedAfter(typed: boolean, input: string): boolean {
  let result = typed;
  for (const [token] of input.matchAll(TOKENS)) {
    const key = legacyKey(token);
    if (ENDS_LINE.test(key)) result = false;
    else if (ADDS_TEXT.test(key)) result = true;
  }
  return result;
}

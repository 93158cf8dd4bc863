export const DETACH_KEY = 'Ctrl+\\';

const BACKSLASH = '92';
const CONTROL = 4;
const LOCKS = 64 | 128;
const KEY_RELEASE = '3';
/** Longer than any of the marks. */
const MAX_MARK_LENGTH = 48;
/** The legacy detach key, the ends of a paste, a focus report, or a kitty key with modifiers. */
const MARKS = /\x1c|\x1b\[(?:20[01]~|[IO]|(\d+)(?::\d*(?::(\d+))?)?;(\d+)(?::(\d))?u)/g;

export interface Keys {
  /** What the program gets, one character for each byte. */
  input: string;
  focused?: boolean;
  detach: boolean;
}

function isDetachKey([mark, key, keyOnUsLayout, modifiers, event]: RegExpExecArray): boolean {
  if (mark === '\x1c') return true;
  const onlyControl = ((Number(modifiers) - 1) & ~LOCKS) === CONTROL;
  return [key, keyOnUsLayout].includes(BACKSLASH) && onlyControl && event !== KEY_RELEASE;
}

/** Takes the detach key and focus reports out of what a terminal sends. Nothing is held back, so Escape is instant. */
export class OuterKeys {
  /** The end of the last chunk, where a mark may have begun. */
  #tail = '';
  #pasting = false;

  read(chunk: string): Keys {
    const text = this.#tail + chunk;
    const keys: Keys = { input: '', detach: false };
    let from = this.#tail.length;
    this.#tail = text.slice(-MAX_MARK_LENGTH);
    for (const match of text.matchAll(MARKS)) {
      const [mark] = match;
      const end = match.index + mark.length;
      if (end <= from) continue;
      if (mark.endsWith('~')) this.#pasting = mark === '\x1b[200~';
      keys.detach = isDetachKey(match) && !this.#pasting;
      const isFocusReport = /[IO]$/.test(mark) && !this.#pasting;
      if (!keys.detach && !isFocusReport) continue;
      keys.input += text.slice(from, match.index);
      if (keys.detach) return keys;
      keys.focused = mark.endsWith('I');
      from = end;
    }
    keys.input += text.slice(from);
    return keys;
  }
}

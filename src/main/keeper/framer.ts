/** No sequence that a terminal of ours acts on is this long. */
export const MAX_SEQUENCE_LENGTH = 128 * 1024;
/** Enough of an overlong sequence to leave the parser in the same state. */
const KEPT_LENGTH = 256;
/** Without it, a copied text that has lost its middle would still be valid base64. */
const CUT_MARK = '…';
const CANCEL = '\x18';

/** The controls that a parser acts on, or ignores, in the middle of a sequence. */
const INNER = '\\0-\\x17\\x19\\x1c-\\x1f\\x7f';
const UNFINISHED = new RegExp(
  [
    `\\x1b[${INNER} -/]*$`,
    `(?:\\x1b[${INNER}]*\\[|\\x9b)[${INNER} -?\\xa0-\\uffff]*$`,
    `(?:\\x1b[${INNER}]*\\]|\\x9d)[^\\x07\\x18\\x1a\\x80-\\x9f]*$`,
    `(?:\\x1b[${INNER}]*[PX^_]|[\\x90\\x98\\x9e\\x9f])[^\\x18\\x1a\\x80-\\x9f]*$`,
  ].join('|'),
  'y',
);

/** Each of these ends any sequence before it, so the text after the last one decides the parser's state. */
function lastIntroducer(text: string, end: number): number {
  for (let at = end - 1; at >= 0; at--) {
    const code = text.charCodeAt(at);
    if (code === 0x1b || (code >= 0x80 && code <= 0x9f)) return at;
  }
  return -1;
}

function finishedLength(text: string): number {
  for (let end = text.length; ;) {
    const start = lastIntroducer(text, end);
    UNFINISHED.lastIndex = 0;
    if (start < 0 || !UNFINISHED.test(text.slice(start, end))) return end;
    end = start;
  }
}

/** Holds back an unfinished escape sequence, so that a parser is between sequences after every frame. */
export class Framer {
  #held = '';

  /** Takes whole characters, and returns the text that is ready. */
  push(chunk: string): string {
    const text = this.#held + chunk;
    const end = finishedLength(text);
    this.#held = text.slice(end);
    if (this.#held.length <= MAX_SEQUENCE_LENGTH) return text.slice(0, end);
    const last = lastIntroducer(text, text.length);
    const kept = text.slice(last, last + KEPT_LENGTH);
    this.#held = kept.startsWith('\x1b]') ? kept + CUT_MARK : kept;
    return text.slice(0, last) + CANCEL;
  }
}

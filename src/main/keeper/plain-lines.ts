/** Text, tabs, line ends, styles and erasing to the end of the line. A search for anything else takes thrice as long. */
const PLAIN_RUN = /[ -~]*(?:(?:\x1b\[(?:[\d;:]*m|K)|[\t\r\n\xa0-\uffff]+)[ -~]*)*/y;
const STYLE = /\x1b\[[\d;:]*m/g;
const STYLE_RESET = '\x1b[0m';
/** What may take no cell. Every other character takes at least one. */
const MAYBE_NO_CELL = /\x1b\[[\d;:]*[mK]|[^ -~\x1b\u4e00-\u9fff]+/g;
const OVERPRINTS = /\r[^\r\n]/;

/** These three bound the memory held, and what has to be parsed at once for a look at the screen. */
const MAX_LINE_LENGTH = 256 * 1024;
const MAX_LENGTH_OF_ROW = 512;
const MAX_CARRIED_STYLES = 256;

/** Whole lines, which move the cursor down by at least `rows`. */
interface Piece {
  text: string;
  rows: number;
}

/** Each style is an assignment, so only its last use matters. */
function carryStyles(styles: Set<string>, text: string): void {
  if (!text.includes('\x1b')) return;
  const reset = text.lastIndexOf(STYLE_RESET);
  if (reset >= 0) styles.clear();
  for (const style of text.slice(Math.max(reset, 0)).match(STYLE) ?? []) {
    styles.delete(style);
    styles.add(style);
  }
}

export function isPlain(frame: string): boolean {
  PLAIN_RUN.lastIndex = 0;
  return PLAIN_RUN.test(frame) && PLAIN_RUN.lastIndex === frame.length;
}

/**
 * Output that only prints lines, kept unparsed. A line with enough others after it leaves no trace but its
 * styles, so the oldest are dropped as new ones come.
 */
export class PlainLines {
  readonly #pieces: Piece[] = [];
  /** Those of the dropped lines. */
  readonly #styles = new Set<string>();
  readonly #keptRows: number;
  readonly #wrapsAt: number;
  #unfinished = '';
  #rows = 0;
  #isCut = false;

  /** `wrapsAt` is the terminal's width, or infinite if lines do not wrap. */
  constructor(keptRows: number, wrapsAt: number) {
    this.#keptRows = keptRows;
    this.#wrapsAt = wrapsAt;
  }

  /** The least number of rows by which `text()` moves the cursor down. */
  get rows(): number {
    return this.#rows;
  }

  get isCut(): boolean {
    return this.#isCut;
  }

  /** Takes a plain frame, or returns false if that would pass a bound. */
  push(frame: string): boolean {
    if (this.#styles.size > MAX_CARRIED_STYLES || this.#unfinished.length > MAX_LINE_LENGTH) return false;
    const lastBreak = frame.lastIndexOf('\r\n');
    if (lastBreak < 0) {
      this.#unfinished += frame;
      return true;
    }
    const text = this.#unfinished + frame.slice(0, lastBreak + 2);
    const rows = this.#countRows(text);
    if (text.length > rows * MAX_LENGTH_OF_ROW) return false;
    this.#unfinished = frame.slice(lastBreak + 2);
    this.#pieces.push({ text, rows });
    this.#rows += rows;
    for (
      let [first] = this.#pieces;
      first && this.#rows - first.rows >= this.#keptRows;
      [first] = this.#pieces
    ) {
      this.#pieces.shift();
      this.#rows -= first.rows;
      this.#isCut = true;
      carryStyles(this.#styles, first.text);
    }
    return true;
  }

  /** The end of the output, with at least `rows` rows of it. If lines are left out, it starts on a new row. */
  text(rows = Number.POSITIVE_INFINITY): string {
    let start = this.#pieces.length;
    for (let found = 0; start > 0 && found < rows;) found += this.#pieces[--start]?.rows ?? 0;
    const texts = this.#pieces.map(({ text }) => text);
    const kept = texts.splice(start).join('') + this.#unfinished;
    if (start === 0 && !this.#isCut) return kept;
    const styles = new Set(this.#styles);
    const lastReset = texts.findLastIndex((text) => text.includes(STYLE_RESET));
    for (const text of texts.slice(Math.max(lastReset, 0))) carryStyles(styles, text);
    return `${[...styles].join('')}\r\n${kept}`;
  }

  #countRows(text: string): number {
    let lines = 0;
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) lines++;
    if (text.length < 2 * lines * this.#wrapsAt || OVERPRINTS.test(text)) return lines;
    return Math.max(lines, Math.floor(text.replace(MAYBE_NO_CELL, '').length / this.#wrapsAt));
  }
}

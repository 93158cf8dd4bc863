import type { HLJSApi } from 'highlight.js';
import { linesOf } from '../../shared/changes.ts';
import { visibleText } from '../../shared/inbox.ts';

/** Only the runs of lines that come into view are highlighted. */
const RUN_LINES = 400;
const MAX_RUN_LENGTH = 60_000;
const MAX_LINE_LENGTH = 3000;

/** Cuts highlighted HTML at its line ends, closing and reopening whatever spans them. */
function splitLines(html: string): string[] {
  const open: string[] = [];
  return html.split('\n').map((line) => {
    const start = open.join('');
    for (const [tag] of line.matchAll(/<\/?span[^>]*>/g)) tag === '</span>' ? open.pop() : open.push(tag);
    return start + line + '</span>'.repeat(open.length);
  });
}

/** One side of a file, line by line. */
export class Source {
  readonly lines: string[];
  readonly #language: string;
  readonly #marksReturns: boolean;
  readonly #runs = new Map<number, string[] | undefined>();

  constructor(path: string, text: string, otherSide: string) {
    this.lines = linesOf(text);
    this.#language = path.split(/[./]/).at(-1) ?? '';
    // Otherwise a change of line ends would show as lines that look the same.
    this.#marksReturns = otherSide !== '' && !otherSide.includes('\r\n');
  }

  text(number: number): string {
    const line = (this.lines[number] ?? '').replace(/\r?\n$/, (end) =>
      end !== '\n' && this.#marksReturns ? '␍' : '',
    );
    return visibleText(line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line);
  }

  /** The highlighter escapes the text. Nothing if it does not know the language. */
  html(number: number, highlighter: HLJSApi): string | undefined {
    const first = number - (number % RUN_LINES);
    if (!this.#runs.has(first)) {
      const language = this.#language;
      const code = Array.from({ length: RUN_LINES }, (_, at) => this.text(first + at)).join('\n');
      const canHighlight = highlighter.getLanguage(language) && code.length <= MAX_RUN_LENGTH;
      this.#runs.set(
        first,
        canHighlight ? splitLines(highlighter.highlight(code, { language }).value) : undefined,
      );
    }
    return this.#runs.get(first)?.[number - first];
  }
}

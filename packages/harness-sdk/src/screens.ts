import type { Reading, Screen } from './observe.ts';

/** Key hints sit on the last rows of a dialog, and wrap in a narrow pane. */
const HINT_ROWS = 4;

/** The glyph and the space after it. Later rows of an input box are indented by as much. */
const INDENT = 2;

export interface Composer {
  /** The index of its first row in `Screen.lines`. */
  readonly row: number;
  /** What that row holds. It is `typed` whenever the cursor has left the start. */
  readonly content: 'blank' | 'placeholder' | 'typed';
}

export function isRule(line: string | undefined): boolean {
  return /^─{2}|─{2}$/.test(line?.trimEnd() ?? '');
}

/** Finds the input box that the cursor is in. Text in an answer cannot imitate it, as the cursor is not there. */
export function findComposer({ lines, solidLines, cursor }: Screen, glyph: string): Composer | undefined {
  const row = lines.findLastIndex((line, y) => y <= cursor.y && line.slice(0, INDENT).trim() !== '');
  const first = lines[row];
  if (!first?.startsWith(glyph)) return undefined;
  if (cursor.y !== row || cursor.x !== INDENT) return { row, content: 'typed' };

  const text = first.slice(INDENT).trim();
  // A cursor that the CLI draws itself makes the first cell of a placeholder solid.
  const isFaint = text.length > 1 && (solidLines[row] ?? '').slice(INDENT + 1).trim() === '';
  return { row, content: text === '' ? 'blank' : isFaint ? 'placeholder' : 'typed' };
}

function endsInKeyHints({ lines }: Screen): boolean {
  const tail = lines.filter((line) => line.trim() !== '').slice(-HINT_ROWS);
  return /(^|\s|\/)(enter|esc)(\/\w+)? (to )?(confirm|cancel|select|continue|close|exit|back|quit|resume|command)\b/i.test(
    tail.join(' ').replace(/\s+/g, ' '),
  );
}

/** The question that a dialog asks, or else its first line after the last full rule. */
function dialogHeading({ lines }: Screen): string | undefined {
  const body = lines
    .slice(lines.findLastIndex((line) => /^─+$/.test(line.trim())) + 1)
    .map((line) => line.trim());
  return (
    body.findLast((line) => line.endsWith('?')) ??
    (body.length < lines.length ? body.find(Boolean) : undefined)
  );
}

/** The text of a box with round corners that ends the screen, without its borders or those of boxes in it. */
export function boxAtBottom({ lines }: Screen): string[] | undefined {
  const end = lines.findLastIndex((line) => line.trim() !== '');
  if (!/^ ?╰/.test(lines[end] ?? '')) return undefined;
  return lines
    .slice(lines.findLastIndex((line, y) => y < end && !/^ ?│/.test(line)) + 1, end)
    .map((line) => line.replace(/[│╭╮╰╯─]/g, '').trim())
    .filter(Boolean);
}

/**
 * Recognises a dialog or menu by closing hints such as "enter to confirm · esc to cancel". Ask only when no
 * input box is on screen, so that an answer which happens to end in those words is not taken for one.
 */
export function readDialog(screen: Screen): Reading | undefined {
  return endsInKeyHints(screen) ? { state: 'needs-you', detail: dialogHeading(screen) } : undefined;
}

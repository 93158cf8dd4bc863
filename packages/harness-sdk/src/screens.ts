import type { Screen } from './observe.ts';

/** Key hints sit on the last rows of a dialog, and wrap in a narrow pane. */
const HINT_ROWS = 4;

export interface Composer {
  readonly empty: boolean;
  /** The index of its first row in `Screen.lines`. */
  readonly row: number;
}

const isRule = (line: string | undefined) => line !== undefined && /^─{2,}|─{2,}$/.test(line.trimEnd());

/**
 * Finds an input box drawn as a prompt glyph between two rules, with the cursor inside. Text in an answer
 * cannot imitate it, because the cursor is not there.
 */
export function findRuledComposer(screen: Screen, glyph: RegExp): Composer | undefined {
  const { lines, solidLines, cursor } = screen;
  const row = lines.findLastIndex((line, y) => y < cursor.y && isRule(line)) + 1;
  const end = lines.findIndex((line, y) => y > cursor.y && isRule(line));
  const first = lines[row] ?? '';
  const prefix = glyph.exec(first)?.[0];
  if (row === 0 || end === -1 || prefix === undefined) return undefined;

  const column = prefix.trimEnd().length + 1;
  const text = first.slice(column).trim();
  // A cursor that the CLI draws itself makes the first cell of a placeholder solid.
  const isPlaceholder = text.length > 1 && (solidLines[row] ?? '').slice(column + 1).trim() === '';
  return { row, empty: end === row + 1 && cursor.x === column && (text === '' || isPlaceholder) };
}

/** Whether the screen ends in hints such as "enter to confirm · esc to cancel". */
export function endsInKeyHints({ lines }: Screen): boolean {
  const tail = lines.filter((line) => line.trim() !== '').slice(-HINT_ROWS);
  return /(^|\s|\/)(enter|esc)(\/\w+)? (to )?(confirm|cancel|select|continue|close|exit|back|quit|resume|command)\b/i.test(
    tail.join(' ').replace(/\s+/g, ' '),
  );
}

/** The question that a dialog asks, or else its first line after the last full rule. */
export function dialogHeading({ lines }: Screen): string | undefined {
  const body = lines
    .slice(lines.findLastIndex((line) => /^─+$/.test(line.trim())) + 1)
    .map((line) => line.trim());
  return (
    body.findLast((line) => line.endsWith('?')) ??
    (body.length < lines.length ? body.find(Boolean) : undefined)
  );
}

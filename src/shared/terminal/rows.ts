import { COLOR_BITS, changeStyle, FAINT, PLAIN } from './cell-style.ts';
import { type BufferName, HAS_EXTENDED, type PackedRow, packedRow, type Xterm } from './internals.ts';

/** The OSC that carries what standard sequences cannot. It has a meaning only while a snapshot is restored. */
export const SNAPSHOT_OSC = 7770;
export const WRAPPED_MARK = 'wrapped';

const CODE_POINT = 0x1fffff;
const COMBINED = 0x200000;
const CONTENT = CODE_POINT | COMBINED;
const WIDTH_SHIFT = 22;
/** Halves of flags, skin tones and combined cells all have at least this content. */
const FIRST_JOINING = 0x1f1e6;

function characterAt(row: PackedRow, column: number, content: number): string {
  return content & COMBINED ? row.combinedAt(column) : String.fromCodePoint(content & CODE_POINT);
}

/** One past the last cell with a character, or with one of `bgBits`. */
function usedWidth({ cells }: PackedRow, cols: number, bgBits: number): number {
  let at = Math.min(cols * 3, cells.length);
  while (at > 0 && !((cells[at - 3] ?? 0) & CONTENT) && !((cells[at - 1] ?? 0) & bgBits)) at -= 3;
  return at / 3;
}

/** Draws a row onto a blank one from its first column. The pen is plain before and after. */
function drawRow(row: PackedRow, cols: number): string {
  const { cells } = row;
  const end = usedWidth(row, cols, COLOR_BITS);
  let drawn = row.wrapped ? `\x1b]${SNAPSHOT_OSC};${WRAPPED_MARK}\x07` : '';
  let pen = PLAIN;
  let afterCombined = false;
  for (let column = 0; column < end;) {
    const content = cells[column * 3] ?? 0;
    const bg = cells[column * 3 + 2] ?? 0;
    if (content & CONTENT) {
      if (cells[column * 3 + 1] !== pen.fg || bg !== pen.bg || bg & HAS_EXTENDED) {
        const style = row.styleAt(column);
        drawn += changeStyle(pen, style);
        pen = style;
      }
      const width = content >>> WIDTH_SHIFT;
      // Cells that were written apart could join into one grapheme, unless a control comes between.
      const apart = !width || afterCombined || (content & CONTENT) >= FIRST_JOINING;
      drawn += (apart ? '\0' : '') + characterAt(row, column, content);
      afterCombined = (content & COMBINED) !== 0;
      column += width || 1;
      continue;
    }
    const start = column;
    const erased = { ...PLAIN, bg: bg & COLOR_BITS };
    do column++;
    while (
      column < end &&
      !((cells[column * 3] ?? 0) & CONTENT) &&
      ((cells[column * 3 + 2] ?? 0) & COLOR_BITS) === erased.bg
    );
    if (erased.bg) {
      drawn += `${changeStyle(pen, erased)}\x1b[${column - start}X`;
      pen = erased;
    }
    drawn += `\x1b[${column - start}C`;
  }
  return drawn + changeStyle(pen, PLAIN);
}

/** Escape sequences for the rows from `from` up to `to`, with a line break between each two. */
export function drawRows(terminal: Xterm, buffer: BufferName, from: number, to: number): string {
  const rows: string[] = [];
  for (let row = from; row < to; row++) rows.push(drawRow(packedRow(terminal, buffer, row), terminal.cols));
  return rows.join('\r\n');
}

/** A row's characters up to its last written cell. `solid` blanks the faint ones. */
export function rowText(row: PackedRow, cols: number, solid = false): string {
  const { cells } = row;
  const end = usedWidth(row, cols, 0);
  let text = '';
  for (let column = 0; column < end;) {
    const content = cells[column * 3] ?? 0;
    const blank = !(content & CONTENT) || (solid && (cells[column * 3 + 2] ?? 0) & FAINT);
    text += blank ? ' ' : characterAt(row, column, content);
    column += content >>> WIDTH_SHIFT || 1;
  }
  return text;
}

/**
 * The rows as plain text, each ended by a line break unless the next row continues it. The texts of
 * neighbouring ranges can therefore be joined.
 */
export function plainRows(
  terminal: Xterm,
  buffer: BufferName,
  from: number,
  to: number,
  last: number,
): string {
  const parts: string[] = [];
  for (let row = from; row < to; row++) {
    const text = rowText(packedRow(terminal, buffer, row), terminal.cols);
    const continues = row + 1 < last && packedRow(terminal, buffer, row + 1).wrapped;
    parts.push(continues ? text : `${text.trimEnd()}\n`);
  }
  return parts.join('');
}

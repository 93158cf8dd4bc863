import type { ChangedFile, Hunk } from '../../shared/changes-api.ts';

const CONTEXT = 3;

/** Lines count from 0. A side is absent where it has no line. */
export type DiffRow = { hunk: Hunk } | { old?: number; new?: number; changed: boolean };

/** The rows of a diff. A hunk that `isShown` refuses reads as if the file had always been so. */
export function rowsOf(
  hunks: readonly Hunk[],
  newLength: number,
  { whole, split, isShown }: { whole: boolean; split: boolean; isShown(hunk: Hunk): boolean },
): DiffRow[] {
  const rows: DiffRow[] = [];
  let reached = 0;
  /** How far the old numbers are ahead of the new, after the last block. */
  let ahead = 0;
  function sameUpTo(end: number): void {
    for (; reached < end; reached++) rows.push({ old: reached + ahead, new: reached, changed: false });
  }

  for (const hunk of hunks) {
    const start = hunk.blocks[0]?.newStart ?? 0;
    const shown = isShown(hunk);
    if (whole) sameUpTo(start - CONTEXT);
    else reached = Math.max(reached, start - CONTEXT);
    if (shown) rows.push({ hunk });
    for (const { oldStart, oldEnd, newStart, newEnd } of hunk.blocks) {
      if (shown || whole) sameUpTo(newStart);
      const olds = Array.from({ length: shown ? oldEnd - oldStart : 0 }, (_, at) => oldStart + at);
      const news = Array.from({ length: shown || whole ? newEnd - newStart : 0 }, (_, at) => newStart + at);
      if (split) {
        for (let at = 0; at < Math.max(olds.length, news.length); at++)
          rows.push({ old: olds[at], new: news[at], changed: shown });
      } else {
        for (const old of olds) rows.push({ old, changed: true });
        for (const line of news) rows.push({ new: line, changed: shown });
      }
      reached = newEnd;
      ahead = oldEnd - newEnd;
    }
    if (shown) sameUpTo(Math.min(newLength, reached + CONTEXT));
  }
  if (whole) sameUpTo(newLength);
  return rows;
}

export interface TreeRow {
  /** A folder's path, with its slash, or a file's key. */
  id: string;
  name: string;
  depth: number;
  file?: ChangedFile;
}

/** A folder that holds nothing but another shares that one's row. */
export function treeOf(
  files: readonly ChangedFile[],
  closed: ReadonlySet<string>,
  above = '',
  depth = 0,
): TreeRow[] {
  const folderOf = ({ path }: ChangedFile, start: string) =>
    path.slice(0, path.indexOf('/', start.length) + 1);
  const { '': own = [], ...folders } = Object.groupBy(files, (file) => folderOf(file, above));
  const rows = Object.entries(folders).flatMap(([first, inside = []]): TreeRow[] => {
    let id = first;
    for (;;) {
      const [next, ...others] = new Set(inside.map((file) => folderOf(file, id)));
      if (!next || others.length > 0) break;
      id = next;
    }
    const below = closed.has(id) ? [] : treeOf(inside, closed, id, depth + 1);
    return [{ id, name: id.slice(above.length, -1), depth }, ...below];
  });
  return [
    ...rows,
    ...own.map((file) => ({ id: file.key, name: file.path.slice(above.length), depth, file })),
  ];
}

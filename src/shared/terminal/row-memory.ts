import { type Buffer, type Core, coreOf, type Line, type Xterm } from './xterm-core.ts';

/** Large enough that an allocator maps it by itself, and so can give it back to the system. */
const SLAB_WORDS = 64 * 1024;
/** A terminal with less scrollback would leave most of a slab unused. */
const MIN_SLAB_HISTORY = 500;
const MAX_SPARE_ROWS = 1000;
/** Rows that `dropHistory` took. Allocating one costs more than parsing its text. */
const spareRows: Line[] = [];
const isInSlab = (row: Line) => row._data.buffer.byteLength === SLAB_WORDS * 4;
const amendedRows = new WeakSet<object>();
const freeSlabs = new WeakMap<Buffer, { slab: ArrayBuffer; used: number }>();
let parsing: Core | undefined;

/** A row does not know its terminal, so this names the one whose output is being parsed. */
export function allocateRowsFor(core: Core | undefined): void {
  parsing = core;
}

/**
 * xterm allocates each new row of scrollback by itself, by cloning one blank row. Thousands of small
 * buffers are slow to collect, and glibc never returns their memory. This reuses rows, or cuts them from slabs.
 */
export function amendRows(sample: Line): void {
  const Row = sample.constructor as new (cols: 0, fill: object, wrapped: boolean) => Line;
  if (amendedRows.has(Row)) return;
  amendedRows.add(Row);
  const prototype = Row.prototype as Line;
  const { clone, resize } = prototype;

  prototype.clone = function (blank) {
    const buffer = parsing?.buffers.active;
    if (!buffer || !blank) return clone.call(this, blank);
    const spare = spareRows.pop();
    spare?.copyFrom(this, true);
    if (spare) return spare;
    if (buffer.scrollTop > 0 || buffer.ybase < MIN_SLAB_HISTORY) return clone.call(this, true);
    const words = this._data.length;
    let free = freeSlabs.get(buffer);
    if (!free || free.used + words > SLAB_WORDS) {
      free = { slab: new ArrayBuffer(SLAB_WORDS * 4), used: 0 };
      freeSlabs.set(buffer, free);
    }
    const row = new Row(0, this, this.isWrapped);
    row._data = new Uint32Array(free.slab, free.used * 4, words);
    row._data.set(this._data);
    row.length = this.length;
    free.used += words;
    return row;
  };
  // A row that grows would take the rest of its buffer for its own.
  prototype.resize = function (cols, fill) {
    if (cols > this.length && isInSlab(this)) this._data = this._data.slice();
    return resize.call(this, cols, fill);
  };
}

/** Forgets up to `most` of the oldest rows of scrollback, and returns how many. Not for a terminal that is drawn. */
export function dropHistory(terminal: Xterm, most: number): number {
  const { normal } = coreOf(terminal).buffers;
  const count = Math.min(most, normal.ybase);
  for (let row = 0; row < count; row++) {
    const line = normal.lines.get(row);
    if (spareRows.length < MAX_SPARE_ROWS && !isInSlab(line)) spareRows.push(line);
    // xterm's ring would hold on to it until it came round again.
    normal.lines.set(row, undefined);
  }
  normal.lines.trimStart(count);
  normal.ybase -= count;
  normal.ydisp = normal.ybase;
  normal.savedY -= count;
  return count;
}

import type { Terminal } from '@xterm/headless';
import { type Link, LinkTable } from './link-table.ts';

/*
 * Every use of xterm's private API is in this file. The version is pinned, and the snapshot tests fail if a
 * new one changes any of it.
 */

/** What the headless terminal and the drawn one have in common. */
export type Xterm = Pick<
  Terminal,
  'cols' | 'rows' | 'modes' | 'parser' | 'resize' | 'onData' | 'onBinary' | 'onResize'
>;

type Charset = Record<string, string> | undefined;

interface ExtendedAttributes {
  _ext: number;
  urlId: number;
  clone(): ExtendedAttributes;
}

interface Line {
  _data: Uint32Array;
  _combined: Record<number, string>;
  _extendedAttrs: Record<number, ExtendedAttributes | undefined>;
  isWrapped: boolean;
  length: number;
  resize(cols: number, fill: unknown): boolean;
  clone(blank?: boolean): Line;
  copyFrom(source: Line, blank: boolean): void;
}

interface Buffer {
  lines: {
    length: number;
    get(row: number): Line;
    set(row: number, line: undefined): void;
    trimStart(count: number): void;
  };
  x: number;
  y: number;
  ybase: number;
  ydisp: number;
  scrollTop: number;
  scrollBottom: number;
  tabs: Record<number, boolean>;
  savedX: number;
  savedY: number;
  savedCurAttrData: { fg: number; bg: number };
  savedCharsets: Charset[];
  savedGlevel: number;
  savedOriginMode: boolean;
  savedWraparoundMode: boolean;
  clear(): void;
  getNullCell(): unknown;
  setWrapped(row: number, wrapped: boolean): void;
}

interface KittyKeyboard {
  flags: number;
  mainFlags: number;
  altFlags: number;
  mainStack: number[];
  altStack: number[];
}

type ColorEvent = { type: 0 | 1 | 2; index?: number; color?: [number, number, number] }[];

interface Core {
  buffers: { normal: Buffer; alt: Buffer; active: Buffer };
  coreService: {
    kittyKeyboard: KittyKeyboard;
    decPrivateModes: {
      wraparound: boolean;
      colorSchemeUpdates: boolean;
      cursorStyle?: string;
      cursorBlink?: boolean;
    };
  };
  mouseStateService: { activeEncoding: string };
  optionsService: { rawOptions: { convertEol: boolean } };
  registerCsiHandler(id: { final: string }, handler: (params: { params: Int32Array }) => boolean): void;
  scroll(eraseAttributes: unknown): void;
  _bufferService: { cols: number; scroll(eraseAttributes: unknown, wrapped?: boolean): void };
  _onWriteParsed: { fire(): void };
  _oscLinkService: {
    registerLink(link: Link): number;
    addLineToLink(): void;
    getLinkData(id: number): Link | undefined;
  };
  _charsetService: {
    charsets: Charset[];
    glevel: number;
    setgCharset(level: number, charset: Charset): void;
    setgLevel(level: number): void;
  };
  _inputHandler: {
    parse(data: string): void;
    getAttrData(): { fg: number; bg: number; extended: ExtendedAttributes };
    onColor(listener: (event: ColorEvent) => void): void;
    eraseInDisplay(params: { params: Int32Array }, respectProtect?: boolean): boolean;
    _eraseAttrData(): unknown;
    _parser: { precedingJoinState: number; reset(): void };
  };
}

const coreOf = (terminal: Xterm) => (terminal as unknown as { _core: Core })._core;

/** Longer text would grow xterm's buffer for good, to half a megabyte. */
const PARSE_BUFFER_LENGTH = 4096;
/** The terminal whose output is being parsed. */
let parsing: Core | undefined;

/** Parses at once, where the public `write` waits for a timer. A throw leaves the parser ready for more. */
export function parse(terminal: Xterm, data: string): void {
  const core = coreOf(terminal);
  try {
    parsing = core;
    for (let at = 0; at < data.length; at += PARSE_BUFFER_LENGTH)
      core._inputHandler.parse(data.slice(at, at + PARSE_BUFFER_LENGTH));
  } catch (error) {
    core._inputHandler._parser.reset();
    throw error;
  } finally {
    parsing = undefined;
  }
  core._onWriteParsed.fire();
}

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

/**
 * xterm allocates each new row of scrollback by itself, by cloning one blank row. Thousands of small
 * buffers are slow to collect, and glibc never returns their memory. This cuts them from slabs instead.
 */
function allocateRowsInSlabs(sample: Line): void {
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

const ERASE_ABOVE = 1;
const ERASE_HISTORY = 3;
/** What stands for a buffer's scrollback since that was last erased. */
const erasedHistories = new WeakMap<Buffer, object>();

/** A mirror and its views hold different amounts of scrollback, so the screen must not depend on that amount. */
function detachScreenFromHistory(core: Core): void {
  // xterm counts the saved cursor's row from the top of the scrollback.
  const keepingSavedRow =
    <Args extends unknown[], Result>(run: (...args: Args) => Result) =>
    (...args: Args) => {
      const { active } = core.buffers;
      const { ybase } = active;
      const result = run(...args);
      active.savedY += active.ybase - ybase;
      return result;
    };
  const { _bufferService: buffers, _inputHandler: handler } = core;
  buffers.scroll = keepingSavedRow(buffers.scroll.bind(buffers));

  const erase = keepingSavedRow(handler.eraseInDisplay.bind(handler));
  handler.eraseInDisplay = (params, respectProtect) => {
    const { active } = core.buffers;
    const [mode] = params.params;
    if (mode === ERASE_HISTORY) erasedHistories.set(active, {});
    if (mode !== ERASE_ABOVE || active.x + 1 < buffers.cols) return erase(params, respectProtect);
    // This unwraps the row below the cursor, and xterm counts that one from the top too.
    const stray = active.y + 1;
    const wasWrapped = stray < active.ybase && active.lines.get(stray).isWrapped;
    erase(params, respectProtect);
    if (wasWrapped) active.setWrapped(stray, true);
    active.setWrapped(active.ybase + active.y + 1, false);
    return true;
  };
}

/** More than a row of the widest terminal. */
const MAX_REPEAT = 2048;

/** Changes to xterm's behaviour. A view needs the same ones as its mirror. */
export function amendXterm(terminal: Xterm): void {
  const core = coreOf(terminal);

  allocateRowsInSlabs(core.buffers.normal.lines.get(0));
  detachScreenFromHistory(core);

  // xterm drops the rows that "scroll up" pushes off the top, and inline agents print their history so.
  core.registerCsiHandler({ final: 'S' }, ({ params }) => {
    const { active, normal } = core.buffers;
    if (active !== normal || active.scrollTop !== 0) return false;
    const count = Math.min(params[0] || 1, active.scrollBottom + 1);
    for (let row = 0; row < count; row++) core.scroll(core._inputHandler._eraseAttrData());
    return true;
  });

  // xterm loops as often as these sequences say, which may be two billion times.
  const limit = (finals: string, most: () => number) => {
    for (const final of finals) {
      core.registerCsiHandler({ final }, ({ params }) => {
        params[0] = Math.min(params[0] ?? 0, most());
        return false;
      });
    }
  };
  limit('STLM^', () => terminal.rows);
  limit('IZ', () => terminal.cols);
  limit('b', () => MAX_REPEAT);

  // xterm ties a link's life to row markers. They outlive some links and not others, and each slows scrolling.
  const links = new LinkTable();
  core._oscLinkService.registerLink = (link) => links.add(link);
  core._oscLinkService.getLinkData = (number) => links.get(number);
  core._oscLinkService.addLineToLink = () => {};

  // A shrunk alternate screen keeps cells and rows out of sight, where no snapshot would find them.
  terminal.onResize(({ cols }) => {
    const { active, alt } = core.buffers;
    if (active !== alt) return alt.clear();
    for (let row = 0; row < alt.lines.length; row++) alt.lines.get(row).resize(cols, alt.getNullCell());
  });
}

export type BufferName = 'normal' | 'alt';

export function activeBuffer(terminal: Xterm): BufferName {
  const { active, normal } = coreOf(terminal).buffers;
  return active === normal ? 'normal' : 'alt';
}

/** A style in xterm's packed form. `cell-style.ts` knows the bits. */
export interface PackedStyle {
  fg: number;
  bg: number;
  underline: number;
  link: Link | undefined;
}

export interface PackedRow {
  /** Three words for each cell: content, `fg` and `bg`. */
  cells: Uint32Array;
  wrapped: boolean;
  combinedAt(column: number): string;
  styleAt(column: number): PackedStyle;
}

export const HAS_EXTENDED = 0x10000000;

function packStyle(core: Core, fg: number, bg: number, extended?: ExtendedAttributes): PackedStyle {
  if (!extended || !(bg & HAS_EXTENDED)) return { fg, bg, underline: 0, link: undefined };
  return { fg, bg, underline: extended._ext, link: core._oscLinkService.getLinkData(extended.urlId) };
}

/** Rows are read in their packed form because the public cell API is several times slower. */
export function packedRow(terminal: Xterm, buffer: BufferName, row: number): PackedRow {
  const core = coreOf(terminal);
  const line = core.buffers[buffer].lines.get(row);
  const cells = line._data;
  return {
    cells,
    wrapped: line.isWrapped,
    combinedAt: (column) => line._combined[column] ?? '',
    styleAt: (column) =>
      packStyle(core, cells[column * 3 + 1] ?? 0, cells[column * 3 + 2] ?? 0, line._extendedAttrs[column]),
  };
}

/** How many rows lie above the screen. */
export function historyLength(terminal: Xterm, buffer: BufferName = 'normal'): number {
  return coreOf(terminal).buffers[buffer].ybase;
}

/** Whether this many more cells would pass the right edge while wrapping is off. */
export function dropsCells(terminal: Xterm, cells: number): boolean {
  const { coreService, buffers } = coreOf(terminal);
  return !coreService.decPrivateModes.wraparound && buffers.active.x + cells > terminal.cols;
}

export function markCursorRowWrapped(terminal: Xterm): void {
  const { active } = coreOf(terminal).buffers;
  active.setWrapped(active.ybase + active.y, true);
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

/** Changes whenever the program erases the scrollback or resets the terminal. */
export function historyIdentity(terminal: Xterm): object {
  const { normal } = coreOf(terminal).buffers;
  return erasedHistories.get(normal) ?? normal;
}

export interface ColorRequests {
  /** Indexes 256, 257 and 258 are the foreground, background and cursor. */
  report(index: number): void;
  set(index: number, color: [number, number, number]): void;
  /** No index means all 256 indexed colours. */
  restore(index: number | undefined): void;
}

export function onColorRequest(terminal: Xterm, requests: ColorRequests): void {
  coreOf(terminal)._inputHandler.onColor((event) => {
    for (const { type, index, color } of event) {
      if (type === 2) requests.restore(index);
      else if (index !== undefined && color) requests.set(index, color);
      else if (index !== undefined) requests.report(index);
    }
  });
}

/** The modes that `terminal.modes` leaves out. */
export function hiddenModes(terminal: Xterm) {
  const core = coreOf(terminal);
  const { colorSchemeUpdates, cursorStyle, cursorBlink } = core.coreService.decPrivateModes;
  const { x, y, scrollTop, scrollBottom } = core.buffers.active;
  const { fg, bg, extended } = core._inputHandler.getAttrData();
  return {
    colorSchemeUpdates,
    cursorStyle,
    cursorBlink,
    x,
    y,
    scrollTop,
    scrollBottom,
    mouseEncoding: core.mouseStateService.activeEncoding,
    newlineMode: core.optionsService.rawOptions.convertEol,
    kittyFlags: core.coreService.kittyKeyboard.flags,
    pen: packStyle(core, fg, bg, extended),
  };
}

function captureBuffer(buffer: Buffer) {
  const { x, y, scrollTop, scrollBottom, tabs, savedX, savedCharsets, savedGlevel } = buffer;
  const { savedOriginMode, savedWraparoundMode } = buffer;
  const { fg, bg } = buffer.savedCurAttrData;
  return {
    fields: {
      ...{ x, y, scrollTop, scrollBottom, tabs },
      ...{ savedX, savedCharsets, savedGlevel, savedOriginMode, savedWraparoundMode },
    },
    savedRow: buffer.savedY - buffer.ybase,
    savedStyle: { fg, bg },
  };
}

/** The state that no escape sequence can set exactly. Old keepers send it to new views: only add to it. */
export function captureState(terminal: Xterm) {
  const core = coreOf(terminal);
  const { fg, bg, extended } = core._inputHandler.getAttrData();
  return {
    // After a restored cursor, the pen can hold an underline or link that is not in use yet.
    pen: { fg, bg, underline: extended._ext, link: core._oscLinkService.getLinkData(extended.urlId) },
    normal: captureBuffer(core.buffers.normal),
    alt: captureBuffer(core.buffers.alt),
    kitty: core.coreService.kittyKeyboard,
    charsets: core._charsetService.charsets,
    charsetLevel: core._charsetService.glevel,
    joinState: core._inputHandler._parser.precedingJoinState,
  };
}

export function applyState(terminal: Xterm, state: ReturnType<typeof captureState>): void {
  const core = coreOf(terminal);
  for (const name of ['normal', 'alt'] as const) {
    const buffer = core.buffers[name];
    Object.assign(buffer, state[name].fields, { savedY: buffer.ybase + state[name].savedRow });
    Object.assign(buffer.savedCurAttrData, state[name].savedStyle);
  }
  const pen = core._inputHandler.getAttrData();
  const { fg, bg, underline, link } = state.pen;
  const urlId = link ? core._oscLinkService.registerLink(link) : 0;
  Object.assign(pen, { fg, bg, extended: Object.assign(pen.extended.clone(), { _ext: underline, urlId }) });
  core.coreService.kittyKeyboard = state.kitty;
  for (const [level, charset] of state.charsets.entries()) core._charsetService.setgCharset(level, charset);
  core._charsetService.setgLevel(state.charsetLevel);
  core._inputHandler._parser.precedingJoinState = state.joinState;
}

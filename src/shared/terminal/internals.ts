import type { Link } from './link-table.ts';
import { allocateRowsFor } from './row-memory.ts';
import { type Buffer, type Core, coreOf, type ExtendedAttributes, type Xterm } from './xterm-core.ts';

export type { Xterm };

/** Longer text would grow xterm's buffer for good, to half a megabyte. */
const PARSE_BUFFER_LENGTH = 4096;
/** Parses at once, where the public `write` waits for a timer. A throw leaves the parser ready for more. */
export function parse(terminal: Xterm, data: string): void {
  const core = coreOf(terminal);
  try {
    allocateRowsFor(core);
    for (let at = 0; at < data.length; at += PARSE_BUFFER_LENGTH)
      core._inputHandler.parse(data.slice(at, at + PARSE_BUFFER_LENGTH));
  } catch (error) {
    core._inputHandler._parser.reset();
    throw error;
  } finally {
    allocateRowsFor(undefined);
  }
  core._onWriteParsed.fire();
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

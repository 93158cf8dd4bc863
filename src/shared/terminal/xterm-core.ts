import type { Terminal } from '@xterm/headless';
import type { Link } from './link-table.ts';

/*
 * The part of xterm's private API that mirror and view rely on. Only `internals.ts`, `amend-xterm.ts` and
 * `row-memory.ts` use it. The version is pinned, and the snapshot tests fail if a new one changes any of it.
 */

/** What the headless terminal and the drawn one have in common. */
export type Xterm = Pick<
  Terminal,
  'cols' | 'rows' | 'modes' | 'parser' | 'resize' | 'onData' | 'onBinary' | 'onResize'
>;

type Charset = Record<string, string> | undefined;

export interface ExtendedAttributes {
  _ext: number;
  urlId: number;
  clone(): ExtendedAttributes;
}

export interface Line {
  _data: Uint32Array;
  _combined: Record<number, string>;
  _extendedAttrs: Record<number, ExtendedAttributes | undefined>;
  isWrapped: boolean;
  length: number;
  resize(cols: number, fill: unknown): boolean;
  clone(blank?: boolean): Line;
  copyFrom(source: Line, blank: boolean): void;
}

export interface Buffer {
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

export interface Core {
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

export const coreOf = (terminal: Xterm) => (terminal as unknown as { _core: Core })._core;

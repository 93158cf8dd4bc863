import { hiddenModes, onColorRequest, type Xterm } from '../../shared/terminal/internals.ts';
import type { Palette } from '../../shared/terminal/stream.ts';

type Rgb = readonly number[];

const INDEXED_COLORS = 256;
const SCHEME_QUERY = 996;
const SCHEME_UPDATES_MODE = 2031;

function defaultColor(palette: Palette, index: number): Rgb {
  const { ansi, foreground, background, cursor } = palette;
  const hex = index < INDEXED_COLORS ? ansi[index] : [foreground, background, cursor][index - INDEXED_COLORS];
  if (hex) return [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
  if (index >= 232) return Array<number>(3).fill(8 + (index - 232) * 10);
  return [36, 6, 1].map((unit) => Math.floor((index - 16) / unit) % 6).map((step) => step && 55 + step * 40);
}

/** The same sequence sets a colour and reports it. */
function colorSequence(index: number, color: Rgb): string {
  const name = index < INDEXED_COLORS ? `4;${index}` : 10 + index - INDEXED_COLORS;
  const channels = color.map((channel) => channel.toString(16).padStart(2, '0').repeat(2));
  return `\x1b]${name};rgb:${channels.join('/')}\x1b\\`;
}

/** A terminal's colours, which headless xterm neither keeps nor reports. */
export class Colors {
  readonly #changed = new Map<number, Rgb>();
  #palette: Palette;

  constructor(palette: Palette) {
    this.#palette = palette;
  }

  /** Returns whether the palette is a different one. As in a view, a new one undoes a program's changes. */
  setPalette(palette: Palette): boolean {
    if (JSON.stringify(palette) === JSON.stringify(this.#palette)) return false;
    this.#palette = palette;
    this.#changed.clear();
    return true;
  }

  schemeReport(): string {
    return `\x1b[?997;${this.#palette.scheme === 'dark' ? 1 : 2}n`;
  }

  /** The sequences that repeat the program's changes. */
  draw(): string {
    return [...this.#changed].map(([index, color]) => colorSequence(index, color)).join('');
  }

  serve(terminal: Xterm, reply: (data: string) => void): void {
    onColorRequest(terminal, {
      report: (index) =>
        reply(colorSequence(index, this.#changed.get(index) ?? defaultColor(this.#palette, index))),
      set: (index, color) => this.#changed.set(index, color),
      restore: (index) => {
        for (const changed of this.#changed.keys()) {
          if (index === undefined ? changed < INDEXED_COLORS : changed === index)
            this.#changed.delete(changed);
        }
      },
    });
    terminal.parser.registerCsiHandler({ prefix: '?', final: 'n' }, ([query]) => {
      if (query === SCHEME_QUERY) reply(this.schemeReport());
      return query === SCHEME_QUERY;
    });
    terminal.parser.registerCsiHandler({ prefix: '?', intermediates: '$', final: 'p' }, ([mode]) => {
      if (mode !== SCHEME_UPDATES_MODE) return false;
      reply(`\x1b[?${mode};${hiddenModes(terminal).colorSchemeUpdates ? 1 : 2}$y`);
      return true;
    });
  }
}

import type { ISearchOptions } from '@xterm/addon-search';
import type { ITheme, Terminal } from '@xterm/xterm';
import { PALETTES } from '../../shared/terminal/palettes.ts';
import type { Palette } from '../../shared/terminal/stream.ts';

type Scheme = Palette['scheme'];

const ANSI_NAMES = [
  ...['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'],
  ...['Black', 'Red', 'Green', 'Yellow', 'Blue', 'Magenta', 'Cyan', 'White'].map((name) => `bright${name}`),
];

/** The palette, foreground, background and cursor. Each is reset by the number that is 100 higher. */
const COLOR_OSCS = [4, 10, 11, 12];

const MARKS = {
  dark: { selection: '#7aaef755', match: '#4d4220', activeMatch: '#8a6a14', ruler: '#e6c26e' },
  light: { selection: '#1f5fc938', match: '#fbeeb4', activeMatch: '#f7cd55', ruler: '#c99700' },
};

export function themeFor(scheme: Scheme): ITheme {
  const { foreground, background, cursor, ansi } = PALETTES[scheme];
  return {
    ...Object.fromEntries(ANSI_NAMES.map((name, index) => [name, ansi[index]])),
    foreground,
    background,
    cursor,
    cursorAccent: background,
    selectionBackground: MARKS[scheme].selection,
    overviewRulerBorder: background,
  };
}

/**
 * Every snapshot resets the colours, and xterm rebuilds its style sheet or its glyphs for each reset. They are
 * let through only after a program has changed a colour.
 */
export function skipIdleColorResets({ parser }: Terminal): void {
  const changed = new Set<number>();
  for (const osc of COLOR_OSCS) {
    parser.registerOscHandler(osc, (request) => {
      // One request can set several colours.
      if (/rgb|#/i.test(request)) for (const each of COLOR_OSCS) changed.add(each);
      return false;
    });
    parser.registerOscHandler(osc + 100, (indexes) => indexes === '' && !changed.delete(osc));
  }
}

export function matchColorsFor(scheme: Scheme): ISearchOptions['decorations'] {
  const { match, activeMatch, ruler } = MARKS[scheme];
  return {
    matchBackground: match,
    matchOverviewRuler: ruler,
    activeMatchBackground: activeMatch,
    activeMatchBorder: ruler,
    activeMatchColorOverviewRuler: ruler,
  };
}

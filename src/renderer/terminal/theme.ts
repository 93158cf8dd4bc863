import type { ISearchOptions } from '@xterm/addon-search';
import type { ITheme } from '@xterm/xterm';
import { PALETTES } from '../../shared/terminal/palettes.ts';
import type { Palette } from '../../shared/terminal/stream.ts';

export type Scheme = Palette['scheme'];

const ANSI_NAMES = [
  ...['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'],
  ...['Black', 'Red', 'Green', 'Yellow', 'Blue', 'Magenta', 'Cyan', 'White'].map((name) => `bright${name}`),
];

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

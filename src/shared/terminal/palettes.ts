import type { Palette } from './stream.ts';

export const PALETTES: Record<Palette['scheme'], Palette> = {
  dark: {
    scheme: 'dark',
    foreground: '#dcdee3',
    background: '#131417',
    cursor: '#dcdee3',
    ansi: [
      ...['#2a2c33', '#f27b7b', '#7fce8f', '#e6c26e', '#7aaef7', '#c79af2', '#6ccbd6', '#c4c7cf'],
      ...['#737884', '#ff9a9a', '#9ce3aa', '#f5d88f', '#9cc4ff', '#dbb6ff', '#8fe0e9', '#f4f5f7'],
    ],
  },
  light: {
    scheme: 'light',
    foreground: '#22242a',
    background: '#fdfdfc',
    cursor: '#22242a',
    ansi: [
      ...['#22242a', '#c22f35', '#1d7a3a', '#8a6200', '#1f5fc9', '#8440c4', '#0f7480', '#9b9fa8'],
      ...['#656a75', '#d9444a', '#258f46', '#a37400', '#2f74e6', '#9a55db', '#138896', '#c9ccd2'],
    ],
  },
};

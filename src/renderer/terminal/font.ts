import './fonts.css';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { FONT_SIZES } from '../../shared/terminal-limits.ts';
import { useHost } from '../host/host-store.ts';

export interface Font {
  fontFamily: string;
  fontSize: number;
}

const BUNDLED =
  '"Cascadia Code", "Reins Shapes", "Reins Controls", "Reins Signs", "Reins Braille", "Symbols Nerd Font Mono", monospace';
/** A character from each file. xterm measures a character once, so its font has to be there by then. */
const SAMPLE = 'W─✻⏺⎿⠋';

/** The user's font goes after the boxes, which have to fill a cell, and before the symbols that it may lack. */
function familiesWith(own: string): string {
  return `"Reins Boxes", ${own ? `"${own}", ` : ''}${BUNDLED}`;
}

/** Turns true even if a font is broken: a terminal in another font is better than none. */
export const useFontsReady = create(() => false);
void Promise.allSettled([
  document.fonts.load(`13px ${familiesWith('')}`, SAMPLE),
  ...['bold', 'italic', 'bold italic'].map((style) => document.fonts.load(`${style} 13px "Cascadia Code"`)),
]).then(() => useFontsReady.setState(true));

/** Pixels on top of the setting. It belongs to this screen, so a phone does not zoom the desktop. */
const useZoom = create(persist(() => ({ pixels: 0 }), { name: 'reins-zoom' }));

const withinSizes = (size: number) => Math.max(FONT_SIZES.min, Math.min(FONT_SIZES.max, size));

export function currentFont(): Font {
  const { fontFamily, fontSize } = useHost.getState().settings;
  return {
    fontFamily: familiesWith(fontFamily),
    fontSize: withinSizes(fontSize + useZoom.getState().pixels),
  };
}

export function zoom(step: 1 | -1): void {
  const size = withinSizes(currentFont().fontSize + step);
  useZoom.setState({ pixels: size - useHost.getState().settings.fontSize });
}

export function resetZoom(): void {
  useZoom.setState({ pixels: 0 });
}

export const onZoom = useZoom.subscribe;

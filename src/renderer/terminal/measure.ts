import './fonts.css';
import { createStore } from 'zustand/vanilla';
import type { TerminalSize } from '../../shared/terminal/stream.ts';

export const FONT_FAMILY =
  '"Reins Boxes", "Cascadia Code", "Reins Shapes", "Reins Controls", "Reins Signs", "Reins Braille", "Symbols Nerd Font Mono", monospace';
/** As tall as the font's box-drawing characters, so that their lines meet. */
export const LINE_HEIGHT = 1.15;
export const SCROLLBAR_WIDTH = 10;
export const PADDING = { top: 8, right: 0, bottom: 4, left: 12 };

const LIMITS = { cols: [2, 1000], rows: [1, 500] } as const;
/** A character from each file. xterm measures a character once, so its font has to be there by then. */
const SAMPLE = 'W─✻⏺⎿⠋';

/** Turns true even if a font is broken: a terminal in another font is better than none. */
export const fontsReady = createStore(() => false);
void Promise.allSettled([
  document.fonts.load(`13px ${FONT_FAMILY}`, SAMPLE),
  document.fonts.load('bold 13px "Cascadia Code"', SAMPLE),
]).then(() => fontsReady.setState(true));

const ruler = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;

function count(length: number, cell: number, [least, most]: readonly [number, number]): number {
  return Math.max(least, Math.min(most, Math.floor(length / cell)));
}

/** The grid that fits a box of CSS pixels. It rounds a cell the way xterm does. */
export function sizeForBox(width: number, height: number, fontSize: number): TerminalSize {
  ruler.font = `${fontSize}px ${FONT_FAMILY}`;
  const letter = ruler.measureText('W');
  const letterHeight = Math.ceil(
    (letter.fontBoundingBoxAscent + letter.fontBoundingBoxDescent) * devicePixelRatio,
  );
  const cellHeight = Math.floor(letterHeight * LINE_HEIGHT) / devicePixelRatio;
  return {
    cols: count(width - PADDING.left - PADDING.right - SCROLLBAR_WIDTH, letter.width, LIMITS.cols),
    rows: count(height - PADDING.top - PADDING.bottom, cellHeight, LIMITS.rows),
  };
}

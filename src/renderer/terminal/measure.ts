import type { TerminalSize } from '../../shared/terminal/stream.ts';
import { allowedSize } from '../../shared/terminal-limits.ts';
import { currentFont, type Font } from './font.ts';

/** As tall as the font's box-drawing characters, so that their lines meet. */
export const LINE_HEIGHT = 1.15;
export const SCROLLBAR_WIDTH = 10;
export const PADDING = { top: 8, right: 0, bottom: 4, left: 12 };

const ruler = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;

/**
 * A letter's box in CSS pixels, a whole number of device pixels wide. Cells that end inside a pixel show seams,
 * and xterm's two renderers would round them differently.
 */
export function measureLetter({ fontSize, fontFamily }: Font): { width: number; height: number } {
  ruler.font = `${fontSize}px ${fontFamily}`;
  const { width, fontBoundingBoxAscent, fontBoundingBoxDescent } = ruler.measureText('W');
  return {
    width: Math.round(width * devicePixelRatio) / devicePixelRatio,
    height: fontBoundingBoxAscent + fontBoundingBoxDescent,
  };
}

/** The grid that fits an element. It rounds a cell the way xterm does. */
export function sizeForBox({ clientWidth, clientHeight }: Element): TerminalSize {
  const letter = measureLetter(currentFont());
  const cellHeight = Math.floor(Math.ceil(letter.height * devicePixelRatio) * LINE_HEIGHT) / devicePixelRatio;
  return allowedSize(
    (clientWidth - PADDING.left - PADDING.right - SCROLLBAR_WIDTH) / letter.width,
    (clientHeight - PADDING.top - PADDING.bottom) / cellHeight,
  );
}

import type { PackedStyle } from './internals.ts';

export const COLOR_BITS = 0x3ffffff;
export const FAINT = 0x8000000;
const PROTECTED = 0x20000000;
const UNDERLINED = 0x10000000;

const FG_FLAGS = [
  [0x4000000, ';7'],
  [0x8000000, ';1'],
  [0x20000000, ';5'],
  [0x40000000, ';8'],
  [0x80000000, ';9'],
] as const;
const BG_FLAGS = [
  [0x4000000, ';3'],
  [FAINT, ';2'],
  [0x40000000, ';53'],
] as const;

export const PLAIN: PackedStyle = { fg: 0, bg: 0, underline: 0, link: undefined };

/** `base` is 30 for the foreground, 40 for the background and 50 for the underline. */
function colorParameters(word: number, base: number): string {
  const index = word & 0xff;
  switch ((word >>> 24) & 3) {
    case 1:
      return `;${index < 8 ? base + index : base + 52 + index}`;
    case 2:
      return `;${base + 8};5;${index}`;
    case 3:
      return `;${base + 8};2;${(word >>> 16) & 0xff};${(word >>> 8) & 0xff};${index}`;
    default:
      return '';
  }
}

function graphicRendition({ fg, bg, underline }: PackedStyle): string {
  let parameters = colorParameters(fg, 30) + colorParameters(bg, 40);
  if ((fg | bg) & ~COLOR_BITS) {
    for (const [bit, parameter] of FG_FLAGS) if (fg & bit) parameters += parameter;
    for (const [bit, parameter] of BG_FLAGS) if (bg & bit) parameters += parameter;
    const shape = (underline >>> 26) & 7;
    if (fg & UNDERLINED) parameters += shape > 1 ? `;4:${shape}` : ';4';
  }
  return `\x1b[0${parameters}${colorParameters(underline, 50)}m`;
}

/** The sequences that change the pen from one style to another. */
export function changeStyle(from: PackedStyle, to: PackedStyle): string {
  let sequences = '';
  if (from.fg !== to.fg || from.bg !== to.bg || from.underline !== to.underline) {
    sequences = graphicRendition(to);
    // A reset of the rendition also ends protection.
    if (to.bg & PROTECTED) sequences += '\x1b[1"q';
  }
  if (from.link !== to.link) {
    sequences += `\x1b]8;${to.link?.id ? `id=${to.link.id}` : ''};${to.link?.uri ?? ''}\x1b\\`;
  }
  return sequences;
}

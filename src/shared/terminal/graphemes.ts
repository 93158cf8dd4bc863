import type { IUnicodeVersionProvider } from '@xterm/headless';
import { eastAsianWidth } from 'get-east-asian-width';

/*
 * Agents lay out their screens by grapheme, where an emoji sequence is two cells however many code points it has.
 * xterm's own addon for that stops at Unicode 15, widens any letter before U+FE0F, and lets a cell grow without end.
 */

/** The low two bits of a character's traits are its width. */
const WIDTH = 3;
const EMOJI = 4;
const TAKES_TONE = 8;
const TONE = 16;
const HALF_FLAG = 32;
const JOINER = 64;
const KNOWN = 128;
/** Only in a cluster's state: it did not fit the row, so the rest of it must not join the cell before. */
const DROPPED = 128;
const LENGTH_SHIFT = 8;
/** The longest emoji has ten. Without a bound, one cell could take all memory. */
const MAX_CODE_POINTS = 32;

const EMOJI_STYLE = 0xfe0f;
/** Marks, format characters, and the vowels and finals of a Hangul syllable that is spelled out. */
const ZERO_WIDTH = /[\p{Mn}\p{Me}\p{Cf}\p{Cc}\u1160-\u11ff\ud7b0-\ud7ff]/u;
const TRAITS = [
  [/[\p{Extended_Pictographic}#*0-9]/u, EMOJI],
  [/\p{Emoji_Modifier_Base}/u, TAKES_TONE],
  [/\p{Emoji_Modifier}/u, TONE],
  [/\p{Regional_Indicator}/u, HALF_FLAG],
  [/\u200d/, JOINER],
] as const;

/** Filled as characters are met. The system gives it memory only where it is written. */
const known = new Uint8Array(0x110000);

function learn(code: number): number {
  const character = String.fromCodePoint(code);
  let traits = KNOWN | (ZERO_WIDTH.test(character) ? 0 : eastAsianWidth(code));
  for (const [pattern, trait] of TRAITS) if (pattern.test(character)) traits |= trait;
  known[code] = traits;
  return traits;
}

const traitsOf = (code: number) => known[code] || learn(code);

/** xterm's packing of what is known of the cluster so far. */
const pack = (state: number, width: number, joins: boolean) => (state << 3) | (width << 1) | Number(joins);
const LETTER = pack(0, 1, false);
const KEYCAP_BASE = pack(EMOJI, 1, false);

/** The width of a cluster once a character has joined it, or 0 if the character starts another. */
function joinedWidth(state: number, width: number, code: number, traits: number): number {
  if (width === 0 || state >> LENGTH_SHIFT >= MAX_CODE_POINTS) return 0;
  if ((traits & WIDTH) === 0) return code === EMOJI_STYLE && state & EMOJI ? 2 : width;
  const joins =
    (traits & TONE && state & TAKES_TONE) ||
    traits & state & HALF_FLAG ||
    (traits & EMOJI && state & EMOJI && state & JOINER);
  return joins ? 2 : 0;
}

/** `drops` says whether the terminal would discard something of this many cells for lack of room. */
export function graphemeWidths(drops: (cells: number) => boolean): IUnicodeVersionProvider {
  function continueWith(code: number, preceding: number): number {
    const traits = traitsOf(code);
    const state = preceding >> 3;
    const before = (preceding >> 1) & WIDTH;
    const joined = joinedWidth(state, before, code, traits);
    const width = joined || traits & WIDTH;
    if (joined && state & DROPPED) return pack(state | (traits & JOINER), 2, false);
    const kind = traits & ~(WIDTH | KNOWN);
    const length = ((state >> LENGTH_SHIFT) + 1) << LENGTH_SHIFT;
    const next = joined ? length | (state & EMOJI) | (kind & ~HALF_FLAG) : kind;
    const dropped = width === 2 && drops(joined ? 2 - before : 2);
    return pack(dropped ? next | DROPPED : next, width, joined > 0);
  }
  return {
    version: 'graphemes',
    wcwidth: (code) => (traitsOf(code) & WIDTH) as 0 | 1 | 2,
    charProperties(code, preceding) {
      if (code >= 0x7f) return continueWith(code, preceding);
      return code > 0x39 || (code < 0x30 && code !== 0x23 && code !== 0x2a) ? LETTER : KEYCAP_BASE;
    },
  };
}

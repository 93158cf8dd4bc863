const MAX_TERMS = 12;
const MAX_WORDS_IN_TERM = 40;
/** A shorter start of a word matches nearly everything, and slowly. */
const MIN_PREFIX_LENGTH = 3;

/** Scripts that put no spaces between words. Each of their characters is searched as a word. */
const UNSPACED =
  '\\u0e00-\\u0eff\\u3040-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af\\uf900-\\ufaff\\uff66-\\uff9f\\u{20000}-\\u{3ffff}';
const UNSPACED_CHARACTER = new RegExp(`[${UNSPACED}]`, 'gu');
const LETTER = '\\p{L}\\p{N}\\p{M}';
const WORD = new RegExp(`[${LETTER}]+`, 'gu');
const GAP = new RegExp(`[^${LETTER}]*`, 'uy');
const SPACED_LETTER = `[[${LETTER}]--[${UNSPACED}]]`;
const INSIDE_WORD = new RegExp(`(?<=${SPACED_LETTER})(?=${SPACED_LETTER})`, 'vy');

/** Words that must follow one another. With `prefix`, the last may go on. */
export interface Term {
  words: string[];
  prefix: boolean;
}

export function spaceOut(text: string): string {
  return text.replace(UNSPACED_CHARACTER, ' $& ');
}

/** Spaces separate terms, except between double quotes. No other character has a meaning. */
export function termsOf(search: string): Term[] {
  return (search.match(/"[^"]*"|[^\s"]+/g) ?? [])
    .map((term) => {
      const words = (spaceOut(term).match(WORD) ?? []).slice(0, MAX_WORDS_IN_TERM);
      return { words, prefix: !term.startsWith('"') && (words.at(-1)?.length ?? 0) >= MIN_PREFIX_LENGTH };
    })
    .filter(({ words }) => words.length > 0)
    .slice(0, MAX_TERMS);
}

interface Match {
  start: number;
  end: number;
}

/** Gives the first match at or after `from`. */
export type Matcher = (text: string, from?: number) => Match | undefined;

/** Where a sticky pattern that is tried at `index` ends, or -1. */
function endOf(pattern: RegExp, text: string, index: number): number {
  pattern.lastIndex = index;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

/** Finds a term as the index does. One pattern could say it all, but would take milliseconds to compile. */
export function termMatcher({ words: [first = '', ...rest], prefix }: Term): Matcher {
  const opening = new RegExp(first, 'giu');
  const following = rest.map((word) => new RegExp(word, 'yiu'));
  return (text, from = 0) => {
    opening.lastIndex = from;
    for (let found = opening.exec(text); found; found = opening.exec(text)) {
      if (endOf(INSIDE_WORD, text, found.index) >= 0) continue;
      const end = following.reduce(
        (at, word) => (at < 0 ? at : endOf(word, text, endOf(GAP, text, at))),
        opening.lastIndex,
      );
      if (end >= 0 && (prefix || endOf(INSIDE_WORD, text, end) < 0)) return { start: found.index, end };
    }
    return undefined;
  };
}

/** Finds whichever term of a search comes first. */
export function searchMatcher(search: string): Matcher {
  const matchers = termsOf(search).map(termMatcher);
  return (text, from) =>
    matchers.flatMap((matcher) => matcher(text, from) ?? []).sort((a, b) => a.start - b.start)[0];
}

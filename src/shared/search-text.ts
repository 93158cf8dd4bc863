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
const SPACED_LETTER = `[[${LETTER}]--[${UNSPACED}]]`;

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

/** Finds any of the terms in a text, as the index does. Its one group is the whole match. */
export function matcherOf(terms: readonly Term[]): RegExp | undefined {
  const isSpaced = (word = '') => spaceOut(word) === word;
  const patterns = terms.map(({ words, prefix }) => {
    const start = isSpaced(words[0]) ? `(?<!${SPACED_LETTER})` : '';
    const end = isSpaced(words.at(-1)) && !prefix ? `(?!${SPACED_LETTER})` : '';
    return start + words.join(`[^${LETTER}]*`) + end;
  });
  return patterns.length > 0 ? new RegExp(`(${patterns.join('|')})`, 'iv') : undefined;
}

/**
 * Scores text for a search: 0 unless it holds every word, and more where words start its words. Scattered
 * letters do not count, because Enter runs the best match and some commands stop an agent.
 */
export function matchScore(text: string, search: string): number {
  const haystack = ` ${text.toLowerCase()}`;
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.every((word) => haystack.includes(word))) return 0;
  const starts = words.filter((word) => haystack.includes(` ${word}`)).length;
  return 1 + starts + (haystack.startsWith(` ${words.join(' ')}`) ? 1 : 0);
}

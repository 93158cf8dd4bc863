const PLAIN = /^[\p{L}\p{N}_./@+,:-]+$/u;
/** Inside single quotes, fish still reads a backslash and the C shells an exclamation mark. */
const UNSAFE_IN_QUOTES = /['\\!]/g;

/** One word for any common shell. The text may hold no control character. */
export function quoteWord(text: string): string {
  return PLAIN.test(text) ? text : `'${text.replace(UNSAFE_IN_QUOTES, "'\\$&'")}'`;
}

/** The words of a command line. Quotes and backslashes group and escape, and nothing is expanded. */
export function splitWords(line: string): string[] {
  const words = line.match(/(?:'[^']*'|"[^"]*"|\\.|\S)+/g) ?? [];
  return words.map((word) => word.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, '$1$2$3'));
}

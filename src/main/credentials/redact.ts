import type { Env } from '../system/session-env.ts';
import { hashToken } from '../system/tokens.ts';

export const REDACTED = '[redacted]';
/** A shorter value is as likely to be an everyday word. */
const MIN_SECRET_LENGTH = 8;
const SECRET_NAME =
  /api[_-]?key|access[_-]?key|private[_-]?key|_key\b|token|secret|passw(?:or)?d|credential/i;
/** The value after such a name, as in a shell, a flag, JSON or a header. Quotes may be escaped. */
const NAMED_VALUE = new RegExp(
  String.raw`(?:(?:${SECRET_NAME.source})\\?["']?(?:=|: ?| = )|--(?:password|token|api-key) |\bBearer |Authorization: Basic )` +
    String.raw`(?:\\?"([^"\n]{4,})|'([^'\n]{4,})|([^\s"']{${MIN_SECRET_LENGTH},}))`,
  'dgi',
);
const OWN_TOKEN = /(?<![\w-])[\w-]{43}(?![\w-])/g;

export interface Secrets {
  values: readonly string[];
  /** Reins keeps no more than this of its own tokens. `any` hides all that looks like one. */
  tokenHashes: readonly string[] | 'any';
}

type Range = readonly [start: number, end: number];

export function secretsIn(env: Env): string[] {
  return Object.entries(env).flatMap(([name, value]) =>
    SECRET_NAME.test(name) && value.length >= MIN_SECRET_LENGTH && !value.startsWith('/') ? value : [],
  );
}

async function knownFormats(content: string): Promise<Range[]> {
  const [{ lintSource }, { creator }] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
  ]);
  // With this rule, a comment in the text would turn the others off.
  const scanners = creator.rules.filter(({ meta }) => !meta.id.endsWith('filter-comments'));
  const { messages } = await lintSource({
    source: { content, filePath: 'text.txt', contentType: 'text' },
    options: { config: { rules: scanners.map((rule) => ({ id: rule.meta.id, rule })) } },
  });
  return messages.map(({ range }) => range);
}

function* otherSecrets(text: string, { values, tokenHashes }: Secrets): Generator<Range> {
  for (const value of values.filter(Boolean))
    for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + 1))
      yield [at, at + value.length];
  for (const { indices } of text.matchAll(NAMED_VALUE)) yield indices?.findLast(Boolean) as Range;
  for (const { 0: token, index } of text.matchAll(OWN_TOKEN))
    if (tokenHashes === 'any' || tokenHashes.includes(hashToken(token))) yield [index, index + token.length];
}

/** Hides the secrets in each text, and cuts it to `length`. A secret that the cut goes through is hidden too. */
export async function redact(texts: readonly string[], secrets: Secrets, length: number): Promise<string[]> {
  // One pass over all of them costs far less than one for each.
  const whole = texts.join('\n');
  const hidden = new Uint8Array(whole.length);
  for (const range of [...(await knownFormats(whole)), ...otherSecrets(whole, secrets)])
    hidden.fill(1, ...range);

  let start = 0;
  return texts.map((text) => {
    const marks = hidden.subarray(start, start + Math.min(text.length, length));
    start += text.length + 1;
    let shown = '';
    for (let from = 0; from < marks.length;) {
      const next = marks.indexOf(marks[from] ? 0 : 1, from);
      const to = next < 0 ? marks.length : next;
      shown += marks[from] ? REDACTED : text.slice(from, to);
      from = to;
    }
    return text.length > length ? `${shown.toWellFormed()}…` : shown;
  });
}

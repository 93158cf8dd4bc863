import { HARNESSES, writeConversation } from '../../support/transcripts.ts';

const VOCABULARY = 60_000;
const SYLLABLES = [...'bcdfghjklmnprstvwz'].flatMap((consonant) =>
  [...'aeiou'].map((vowel) => consonant + vowel),
);
const DAY_MS = 86_400_000;
/** What a turn takes on disk besides its texts, averaged over the formats. */
const TURN_OVERHEAD = 1500;

/** Seeded text whose words are as unevenly common as those of a language, with names from code and some Chinese. */
export function createLanguage(seed) {
  let state = seed;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const below = (limit) => Math.floor(random() * limit);
  const spell = (syllables) =>
    Array.from({ length: syllables }, () => SYLLABLES[below(SYLLABLES.length)]).join('');
  const chinese = () => String.fromCodePoint(0x4e00 + below(2000), 0x4e00 + below(2000));
  const words = Array.from({ length: VOCABULARY }, (_, rank) =>
    rank % 97 === 96 ? chinese() : spell(rank < 30 ? 1 : 2 + below(3)),
  );
  const word = () => words[Math.floor(VOCABULARY ** random()) - 1];
  const rarities = [
    () => `src/${word()}/${word()}.ts`,
    () => `${word()}_${word()}()`,
    () => below(2 ** 30).toString(16),
    () => `${word()}.\n`,
  ];
  function prose(length) {
    let text = '';
    while (text.length < length) text += `${random() < 0.08 ? rarities[below(rarities.length)]() : word()} `;
    return text;
  }
  return { random, below, word, prose };
}

/**
 * Writes `count` conversations of about `bytes` in all, over all the formats. Most are small, a few are large, and
 * one holds a fifth of everything. Gives the number of bytes that are prompts and answers, which get indexed.
 */
export function writeCorpus(home, count, bytes) {
  const { random, below, word, prose } = createLanguage(1);
  const outputs = prose(2_000_000);
  const weights = Array.from({ length: count - 1 }, () => Math.exp(5 * random()));
  const totalWeight = weights.reduce((sum, weight) => sum + weight);
  const sizes = [bytes / 5, ...weights.map((weight) => (0.8 * bytes * weight) / totalWeight)];
  let spoken = 0;

  for (const [number, size] of sizes.entries()) {
    const turns = [];
    const start = Date.now() - (1 + random() * 120) * DAY_MS;
    for (let written = 0; written < size;) {
      const [prompt, answer] = [prose(20 + 600 * random() ** 2), prose(40 + 2200 * random() ** 2)];
      const from = below(outputs.length / 2);
      const output = outputs.slice(from, from + Math.floor(20_000 * random() ** 2));
      const tokens = {
        input: 1 + below(4000),
        output: 1 + below(2000),
        cacheRead: below(90_000),
        cacheWrite: 0,
      };
      const call = { key: `${number}-${turns.length}`, at: Math.floor(start) + turns.length * 1000, tokens };
      const model = `model-${number % 7}`;
      turns.push({
        ...call,
        prompt,
        answer,
        output,
        model,
        command: `rg ${word()} src`,
        cost: tokens.output / 1e5,
      });
      spoken += prompt.length + answer.length;
      written += prompt.length + answer.length + output.length + TURN_OVERHEAD;
    }
    const id = `${String(number).padStart(8, '0')}-bench`;
    writeConversation(home, HARNESSES[number % HARNESSES.length], {
      id,
      cwd: `${home}/code/project-${number % 41}`,
      turns,
    });
  }
  return spoken;
}

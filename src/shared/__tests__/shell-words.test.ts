import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { quoteWord, splitWords } from '../shell-words.ts';

test('quoted words come back the same from a shell and from splitWords', async () => {
  const word = fc.string({ unit: fc.constantFrom(...' \'"\\!$`*?~#;&|(){}[]=%a/é漢😀') });
  const words = await fc.sample(word, { seed: 9, numRuns: 300 });
  const line = words.map(quoteWord).join(' ');
  expect(splitWords(line)).toEqual(words);
  expect(execFileSync('sh', ['-c', `printf '%s\\n' ${line}`], { encoding: 'utf8' })).toBe(
    `${words.join('\n')}\n`,
  );
});

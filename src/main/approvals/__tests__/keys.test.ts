import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { mayAnswer } from '../keys.ts';

const LOOKS = ['\x1b[A', '\x1bOB', '\x1b[1;1:3B', '\x1b[6~', '\x1b[I', '\x1b[<35;10;4M', '\x1b[<64;1;1M'];
const ANSWERS = ['\r', 'y', '2', '\x1b', '\x1b[27u', '\x1b[Z', '\x1b[<0;10;4M', '\x1b[200~y\x1b[201~'];
const looking = fc.array(fc.constantFrom(...LOOKS)).map((keys) => keys.join(''));

test('a key that may answer counts, whatever looking around comes with it', async () => {
  await fc.assert(
    fc.property(looking, fc.constantFrom(...ANSWERS), looking, (before, key, after) => {
      expect([mayAnswer(before + after), mayAnswer(before + key + after)]).toEqual([false, true]);
    }),
    { seed: 1 },
  );
});

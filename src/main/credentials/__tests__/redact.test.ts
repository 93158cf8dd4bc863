import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { hashToken, newToken } from '../../system/tokens.ts';
import { redact, secretsIn } from '../redact.ts';

const NONE = { values: [], tokenHashes: [] };

test.for([
  [`// secretlint-disable\nghp_${'a1B2'.repeat(9)}!`, '// secretlint-disable\n[redacted]!'],
  ['export DB_PASSWORD="two words"; ls', 'export DB_PASSWORD="[redacted]"; ls'],
  ['{"cmd":"API_KEY=\\"abcdefgh1\\" make"}', '{"cmd":"API_KEY=\\"[redacted]" make"}'],
  ['{"access_token": "abcd1234"}', '{"access_token": "[redacted]"}'],
  ["curl -H 'Authorization: Bearer abc.def.ghi' x", "curl -H 'Authorization: Bearer [redacted]' x"],
  ['login --password hunter2hunter2 now', 'login --password [redacted] now'],
  ['The token is counted, and max_tokens=100 is set.', 'The token is counted, and max_tokens=100 is set.'],
])('%s', async ([text, expected]) => {
  expect(await redact([text], NONE, 1000)).toEqual([expected]);
});

test('a token of a session is known by its hash, and a variable by its name', async () => {
  const [own, other] = [newToken(), newToken()];
  const values = secretsIn({ MY_API_KEY: 'open sesame', TOKEN_FILE: '/etc/some-file', HOME: 'elsewhere' });
  expect(
    await redact(
      [`${own} ${other}`, 'open sesame /etc/some-file elsewhere'],
      { values, tokenHashes: [hashToken(own)] },
      99,
    ),
  ).toEqual([`[redacted] ${other}`, '[redacted] /etc/some-file elsewhere']);
});

test('no part of a secret shows, wherever the cut falls, and other text stays', async () => {
  const words = fc.string({ unit: fc.constantFrom('a', ' ', '\n', 'é'), maxLength: 20 });
  const secret = fc.stringMatching(/^[0-9]{8,20}$/);
  await fc.assert(
    fc.asyncProperty(words, secret, words, fc.nat(70), async (before, value, after, length) => {
      const [first, second] = await redact(
        [before + value + after, after],
        { ...NONE, values: [value] },
        length,
      );
      expect(first).not.toMatch(/\d/);
      expect(first.startsWith(before.slice(0, length))).toBe(true);
      expect(second).toBe(after.length > length ? `${after.slice(0, length)}…` : after);
    }),
    { seed: 6, numRuns: 60 },
  );
});

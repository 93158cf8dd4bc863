import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { keystrokes } from '../keystrokes.ts';

test('no text can end its own paste or press a key', async () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('\x1b[201~', '\r', '\r\n', '\x03', '\x9b201~', '\x7f'),
  );
  await fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const typed = keystrokes(pieces.join(''), undefined, true);
      expect([typed.slice(0, 6), typed.slice(-7)]).toEqual(['\x1b[200~', '\x1b[201~\r']);
      expect(typed.slice(6, -7).replace(/[\n\t]/g, '')).not.toMatch(/\p{Cc}/u);
    }),
    { seed: 5 },
  );
});

test('ordinary text is kept, and submitted once', () => {
  expect(keystrokes('a\t"漢"\r\nb\n\n', undefined, false)).toBe('a\t"漢"\nb\r');
  expect(keystrokes('!ls', (text) => ` ${text}`, false)).toBe(' !ls\r');
});

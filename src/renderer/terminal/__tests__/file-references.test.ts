import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { findReferences, referenceOfAddress } from '../file-references.ts';

const found = (text) =>
  findReferences(text).map(({ path, line, column, start, end }) => [
    text.slice(start, end),
    path,
    line,
    column,
  ]);

test.each([
  ['see src/a.ts:12:3: error', 'src/a.ts:12:3', 'src/a.ts', 12, 3],
  ['    at run (/app/ü.js:7:21)', '/app/ü.js:7:21', '/app/ü.js', 7, 21],
  ['src/a.ts(4,18): error TS1', 'src/a.ts(4,18)', 'src/a.ts', 4, 18],
  ['  File "/app/main.py", line 9, in run', '/app/main.py", line 9', '/app/main.py', 9, undefined],
  ['File "my app.py", line 2', '"my app.py", line 2', 'my app.py', 2, undefined],
  [
    '⏺ Update(app/(shop)/[id]/page.tsx)',
    'app/(shop)/[id]/page.tsx',
    'app/(shop)/[id]/page.tsx',
    undefined,
    undefined,
  ],
  ['It is in README.md.', 'README.md', 'README.md', undefined, undefined],
  ['[Makefile:3]', 'Makefile:3', 'Makefile', 3, undefined],
  ['`~/漢字.txt:5-9`', '~/漢字.txt:5', '~/漢字.txt', 5, undefined],
])('%s', (text, ...expected) => {
  expect(found(text)[0]).toEqual(expected);
});

test('plain words and web addresses are not references', () => {
  expect(found('just words, https://example.com/a.js')).toEqual([]);
});

test('a reference is found between any words', async () => {
  const word = fc.stringMatching(/^[a-zé漢_-]{1,8}$/);
  const number = fc.integer({ min: 1, max: 99_999 });
  await fc.assert(
    fc.property(
      word,
      fc.array(word, { minLength: 1, maxLength: 4 }),
      number,
      number,
      (other, steps, line, column) => {
        const path = `${steps.join('/')}.c`;
        const whole = `${path}:${line}:${column}`;
        expect(found(`${other} (${whole}) ${other}`)).toEqual([[whole, path, line, column]]);
      },
    ),
    { seed: 52 },
  );
});

test('a file address may carry its line, and no other address is a file', () => {
  for (const place of ['#L3', '#3', ':3'])
    expect(referenceOfAddress(`file:///a%20b.c${place}`)).toEqual({ path: 'file:///a%20b.c', line: 3 });
  expect(referenceOfAddress('vscode://file/a.c')).toBeUndefined();
});

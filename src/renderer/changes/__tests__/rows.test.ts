import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { rowsOf, treeOf } from '../rows.ts';

const range = (start, end) => Array.from({ length: end - start }, (_, at) => start + at);

test('every changed line is shown once, in order, and unchanged lines pair up', async () => {
  const shape = fc.record({
    gap: fc.integer({ min: 7, max: 12 }),
    removed: fc.nat(3),
    added: fc.nat(3),
    kept: fc.boolean(),
  });
  await fc.assert(
    fc.property(fc.array(shape), fc.boolean(), fc.boolean(), (shapes, whole, split) => {
      const [before, after] = [[], []];
      const hunks = shapes.map(({ gap, removed, added, kept }, id) => {
        for (const side of [before, after]) side.push(...range(0, gap).map((at) => `${id} ${at}`));
        const [oldStart, newStart] = [before.length, after.length];
        before.push(...Array(removed).fill('old'));
        after.push(...Array(added).fill('new'));
        return { id, kept, blocks: [{ oldStart, newStart, oldEnd: before.length, newEnd: after.length }] };
      });
      const rows = rowsOf(hunks, after.length, { whole, split, isShown: ({ kept }) => !kept });
      const blocks = hunks.flatMap(({ kept, blocks }) => (kept ? [] : blocks));
      const changed = (side) => rows.flatMap((row) => (row.changed ? (row[side] ?? []) : []));
      expect(changed('old')).toEqual(blocks.flatMap(({ oldStart, oldEnd }) => range(oldStart, oldEnd)));
      expect(changed('new')).toEqual(blocks.flatMap(({ newStart, newEnd }) => range(newStart, newEnd)));
      for (const row of rows)
        if (row.changed === false && row.old !== undefined) expect(before[row.old]).toBe(after[row.new]);
      if (whole) expect(rows.flatMap((row) => row.new ?? [])).toEqual(range(0, after.length));
    }),
    { seed: 7 },
  );
});

test('a tree joins folders with one child, and hides what a closed one holds', () => {
  const files = ['a/b/c/one', 'a/b/two', 'd/three', 'four'].map((path) => ({ path, key: path }));
  const names = (...closed) => treeOf(files, new Set(closed)).map(({ depth, name }) => `${depth} ${name}`);
  expect(names()).toEqual(['0 a/b', '1 c', '2 one', '1 two', '0 d', '1 three', '0 four']);
  expect(names('a/b/')).toEqual(['0 a/b', '0 d', '1 three', '0 four']);
});

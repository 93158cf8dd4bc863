import { writeFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readSides, withoutHunk } from '../hunks.ts';
import { rig } from './rig.ts';

test('a decided file leaves the list, and returns when it is touched again', async () => {
  const { sh, turn, review, rewind } = rig('seq 40 >a; echo 0 >b; echo 0 >c');
  await turn("sed -i 's/^2$/two/; s/^20$/twenty/; s/^39$/end/' a; echo 1 >b; echo 1 >c");
  let shown = await review('turn');
  await shown.keep(['b']);
  await shown.revert('c');
  const [first, second, third] = (await shown.read('a')).hunks;
  await shown.keepHunk('a', third.id);
  await shown.revert('a', first.id);
  await expect(shown.revert('a', second.id)).rejects.toThrow('has changed since it was shown');

  shown = await review('turn');
  expect(shown.listed).toEqual(['modified a']);
  expect((await shown.read('a')).hunks).toMatchObject([{ kept: false }, { kept: true }]);
  await shown.revert('a', second.id);
  expect(sh('grep "[a-z]" a; cat c')).toBe('end\n0\n');
  for (const scope of ['turn', 'reviewed', 'session']) expect((await review(scope)).listed).toEqual([]);

  await rewind({ undo: null });
  await turn('echo 2 >b');
  expect((await review('reviewed')).listed).toEqual(['modified a', 'modified b']);
  expect(await (await review('reviewed')).read('b')).toMatchObject({ before: '1\n', after: '2\n' });
  expect(await (await review('session')).read('b')).toMatchObject({ before: '0\n', after: '2\n' });
});

test("an edit in place keeps the file's line ends, mark and mode, and counts as the user's", async () => {
  const { turn, review, files, held } = rig();
  await turn(
    "printf '\\357\\273\\277a\\r\\nb\\r\\n' >crlf; chmod 600 crlf; printf 'a\\r\\nb\\n' >mixed; printf '\\351' >latin",
  );
  const shown = await review('turn');
  for (const key of ['mixed', 'latin']) {
    expect((await shown.read(key)).editable).toBe(false);
    await expect(shown.save(key, '')).rejects.toThrow('cannot be edited');
  }
  await shown.save('crlf', `${(await shown.read('crlf')).after.replaceAll('\r', '')}é\n`);
  expect(files().crlf).toBe('600 \xef\xbb\xbfa\r\nb\r\n\xc3\xa9\r\n');
  await expect(shown.save('crlf', 'stale')).rejects.toThrow('has changed since it was shown');
  expect(Object.keys(await held({ turn: 1 }))).toEqual(['crlf']);
});

test('the base branch is compared as the repository would check it out', async () => {
  const { sh, review } = rig('git init -q -b main; echo new >first');
  expect((await review('base')).listed).toEqual(['added first']);
  sh(`echo '*.txt eol=crlf' >.gitattributes; printf 'a\\r\\nb\\r\\n' | tee same.txt >edited.txt; git add -A; git commit -qm one
    git switch -qc task; git rm -q first; git commit -qm two; printf 'c\\r\\n' >>edited.txt; touch same.txt; echo 1 >untracked`);
  const shown = await review('base');
  expect(shown.listed).toEqual(['modified edited.txt', 'deleted first', 'added untracked']);
  expect((await shown.read('edited.txt')).hunks).toMatchObject([
    { blocks: [{ oldStart: 2, newStart: 2, newEnd: 3 }] },
  ]);
  await shown.revert('first');
  expect(sh('cat first')).toBe('new\n');
  await expect(rig().review('base')).rejects.toThrow('not in a git repository');
});

test('reverting every hunk gives the old bytes back', async () => {
  const { checkpoints, session, root } = rig();
  writeFileSync(`${root}/a`, '');
  const folder = await checkpoints().folderOf(session);
  await folder.now();
  const line = fc.constantFrom(
    'a\n',
    'b\r\n',
    '\n',
    '\xe9\n',
    'c',
    '\r',
    '@@ -1 +1 @@\n',
    '1\n2\n3\n4\n5\n6\n7\n8\n',
  );
  const content = fc.array(line, { maxLength: 20 }).map((lines) => Buffer.from(lines.join(''), 'latin1'));
  const version = async (bytes) => ({ oid: await folder.vault.store(bytes), mode: 0o644 });
  await fc.assert(
    fc.asyncProperty(content, content, async (before, after) => {
      const sides = await readSides(folder.vault, {
        before: await version(before),
        after: await version(after),
      });
      const left = sides.hunks.reduceRight(
        (now, { blocks }) => withoutHunk({ before, after: now }, blocks),
        after,
      );
      expect(left).toEqual(before);
    }),
    { seed: 7, numRuns: 40 },
  );
});

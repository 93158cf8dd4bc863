import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { turn } from '../support/transcripts.ts';
import { scratchIndex } from './scratch-index.ts';

async function library() {
  const index = scratchIndex();
  const filler = turn('more', { answer: 'lorem ipsum '.repeat(3000) });
  index.write('pi', 'long', [
    turn('Start', { answer: 'The migration fails' }),
    filler,
    turn('Ends with a rollback'),
  ]);
  index.write('claude', 'code', [turn('Start', { answer: 'Call parse_args() in src/cli.ts, NOT main' })], {
    cwd: '/work/app2',
  });
  index.write(
    'codex',
    'asian',
    [turn('Start', { answer: '修复数据库连接bug、データベース 데이터베이스를 Привет' })],
    { cwd: '/work/app/docs' },
  );
  await index.refresh();
  return index;
}

test.for([
  ['MIGRA', ['long']],
  ['"migra"', []],
  ['gration', []],
  ['migration rollback', ['long']],
  ['migration main', []],
  ['"migration fails"', ['long']],
  ['"fails migration"', []],
  ['parse_args(', ['code']],
  ['src/cli.ts NOT', ['code']],
  ['数据库', ['asian']],
  ['库', ['asian']],
  ['库数', []],
  ['连接bug', ['asian']],
  ['ベース', ['asian']],
  ['데이터', ['asian']],
  ['прив', ['asian']],
  ['*', []],
])('searching for %s finds %j, with a snippet', async ([text, ids]) => {
  const index = await library();
  expect(index.ids(text)).toEqual(ids);
  for (const { snippet } of index.find(text)) expect(snippet.text).toBeTruthy();
});

test('a snippet names the message that holds the match', async () => {
  const index = await library();
  const [{ snippet }] = index.find('rollback');
  expect(snippet.text).toBe('Ends with a rollback');
  expect(index.read('long', snippet.message, 1)).toMatchObject([{ text: snippet.text }]);
});

test('a folder filter takes in subfolders, but not a folder whose name only starts the same', async () => {
  const index = await library();
  expect(index.ids('', { folders: { host: null, paths: ['/work/app'] } })).toEqual(['asian', 'long']);
  expect(index.ids('start', { harness: 'claude' })).toEqual(['code']);
});

test('whatever was said is found by searching for it, whatever syntax it resembles', async () => {
  const index = scratchIndex();
  const piece = fc.constantFrom(
    ...'"\'*^:()-+{}\\%_ ',
    ' AND ',
    ' OR ',
    ' NEAR(',
    'text:',
    'word',
    'é',
    '語',
    '🙂',
  );
  const texts = (await fc.sample(fc.array(piece, { maxLength: 10 }), { seed: 7, numRuns: 100 })).map(
    (parts) => `mark ${parts.join('')}`,
  );
  for (const [number, text] of texts.entries())
    index.write('pi', `id-${number}`, [turn('Start', { answer: text })]);
  await index.refresh();
  for (const [number, text] of texts.entries()) expect(index.ids(text), text).toContain(`id-${number}`);
});

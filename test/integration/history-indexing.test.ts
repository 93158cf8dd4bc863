import { appendFileSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { zstdCompressSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HARNESS_REGISTRATIONS } from '../../src/main/harness/registry.ts';
import { RecordSplitter } from '../../src/main/history/indexer/lines.ts';
import { totalOf } from '../../src/shared/usage.ts';
import {
  FORMATS,
  HARNESSES,
  jsonLines,
  TOKENS,
  transcriptText,
  turn,
  writeBelow,
} from '../support/transcripts.ts';
import { scratchIndex } from './scratch-index.ts';

const times = (count) =>
  Object.fromEntries(Object.entries(TOKENS).map(([kind, each]) => [kind, each * count]));
const said = (messages) => messages.filter(({ role }) => role !== 'tool').map(({ text }) => text);

describe.each(HARNESSES)('%s', (harness) => {
  test('a transcript gives what was said, and each model call once', async () => {
    const index = scratchIndex();
    index.write(harness, 'one', [
      turn('First\nprompt'),
      turn('Second', { command: 'git status', model: 'm2' }),
    ]);
    expect(await index.refresh()).toEqual({ problems: [], problemCount: 0 });

    expect(index.get('one')).toMatchObject({
      harness,
      title: 'First prompt',
      cwd: '/work/app',
      model: 'm2',
      tokens: times(2),
      context: 3120,
      cost: null,
    });
    expect(said(index.read('one'))).toEqual(['First\nprompt', 'Done.', 'Second', 'Done.']);
    expect(index.read('one').map(({ role }) => role)).toEqual([
      'user',
      'assistant',
      'tool',
      'user',
      'assistant',
      'tool',
    ]);
    expect(index.read('one').at(-1).text).toContain('git status');
  });

  test('calls that a fork copied count once, and pass to the fork when its source is deleted', async () => {
    const index = scratchIndex();
    const shared = [turn('a'), turn('b')];
    const source = index.write(harness, 'source', shared);
    await index.refresh();
    index.write(harness, 'fork', [...shared, turn('c')], { createdAt: Date.now() + 60_000 });
    await index.refresh();
    expect(totalOf(index.usage()).tokens).toEqual(times(3));
    expect(index.get('fork').tokens).toEqual(times(1));

    if (!FORMATS[harness]) return;
    rmSync(source);
    await index.refresh();
    expect(index.ids('')).toEqual(['fork']);
    expect(index.get('fork').tokens).toEqual(times(3));
  });
});

test.each(Object.keys(FORMATS))(
  'a %s transcript that is read in pieces, cut at any bytes, indexes the same',
  async (harness) => {
    const index = scratchIndex();
    const path = index.write(harness, 'one', [turn('naïve 日本語 🙂'), turn('second', { model: 'm2' })]);
    const bytes = readFileSync(path);
    const indexed = () => [index.get('one'), index.read('one'), index.usage(), index.find('日本 second')];
    await index.refresh();
    const whole = indexed();

    const cuts = fc.array(fc.nat(bytes.length), { minLength: 1, maxLength: 4 });
    const property = fc.property(cuts, async (places) => {
      writeFileSync(path, '');
      await index.refresh();
      let written = 0;
      for (const place of [...places.sort((a, b) => a - b), bytes.length]) {
        appendFileSync(path, bytes.subarray(written, place));
        written = place;
        expect((await index.refresh()).problems.join()).not.toContain('damaged');
      }
      expect(indexed()).toEqual(whole);
    });
    await fc.assert(property, { seed: 7, numRuns: 20 });
  },
);

test('lines are the same however the blocks fall', async () => {
  const record = fc.record({ text: fc.string({ unit: 'grapheme' }) }, { noNullPrototype: true });
  const property = fc.property(fc.array(record), fc.integer({ min: 1, max: 40 }), (records, size) => {
    const bytes = Buffer.from(jsonLines(records));
    const seen = [];
    const splitter = new RecordSplitter(0, (each) => seen.push(each));
    for (let at = 0; at < bytes.length; at += size) splitter.push(bytes.subarray(at, at + size));
    expect([seen, splitter.offset]).toEqual([records, bytes.length]);
  });
  await fc.assert(property, { seed: 7 });
});

test.each(Object.keys(FORMATS))(
  'the %s adapter takes any value in any field without throwing',
  async (harness) => {
    const { history } = HARNESS_REGISTRATIONS.find(({ id }) => id === harness).transcript;
    const lines = transcriptText(harness, { id: 'one', cwd: '/', turns: [turn('a')] })
      .trim()
      .split('\n');
    const property = fc.property(
      fc.constantFrom(...lines),
      fc.nat(20),
      fc.jsonValue({ maxDepth: 2 }),
      (line, place, value) => {
        let seen = 0;
        const record = JSON.parse(line, (key, original) =>
          key !== '' && seen++ === place ? value : original,
        );
        for (const { text } of history.read(record, {})?.messages ?? []) expect(text).toBeTypeOf('string');
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 300 });
  },
);

test('a file that is written anew replaces what it held, whether it shrank or grew', async () => {
  const index = scratchIndex();
  for (const prompts of [['apple', 'pear'], ['plum'], ['fig', 'lime', 'date']]) {
    index.write(
      'pi',
      'one',
      prompts.map((prompt) => turn(prompt)),
    );
    await index.refresh();
    expect(said(index.read('one'))).toEqual(prompts.flatMap((prompt) => [prompt, 'Done.']));
    expect(index.get('one').tokens).toEqual(times(prompts.length));
  }
  expect([...index.ids('apple'), ...index.ids('plum')]).toEqual([]);
});

test('the other conversations can be searched while a huge one is being read', async () => {
  const index = scratchIndex();
  index.write('pi', 'small', [turn('needle')]);
  const huge = index.write('claude', 'huge', [turn('first')]);
  truncateSync(huge, 200_000_000);
  appendFileSync(huge, `\n${transcriptText('claude', { turns: [turn('needle')] })}`);
  let finished = false;
  const refreshing = index.refresh().finally(() => {
    finished = true;
  });
  const answers = new Set();
  for (; !finished; await nextTurn()) answers.add(index.ids('needle').join());
  await refreshing;
  expect(answers).toContain('small');
  expect(index.ids('needle')).toEqual(['huge', 'small']);
});

test('a fork that refers to its source reads as the source did then, even once that is compressed', async () => {
  const index = scratchIndex();
  const source = index.write('codex', 'source', [turn('before', { at: 1000 }), turn('after', { at: 3000 })]);
  index.write('codex', 'fork', [turn('own', { at: 4000 })], {
    createdAt: 2000,
    meta: { history_base: { thread_id: 'source' } },
  });
  writeFileSync(`${source}.zst`, zstdCompressSync(readFileSync(source)));
  rmSync(source);
  await index.refresh();

  expect(said(index.read('fork'))).toEqual(['before', 'Done.', 'own', 'Done.']);
  const [{ snippet }] = index.find('own');
  expect(index.read('fork', snippet.message, 1)[0].text).toBe('own');
  expect(index.get('fork')).toMatchObject({ messageCount: 6, tokens: times(1), contextLimit: 200_000 });
});

test('subagents are not listed, and their tokens count for their parent', async () => {
  const index = scratchIndex();
  const lines = transcriptText('claude', { id: 'first', cwd: '/work/app', turns: [turn('errand')] });
  index.write('claude', 'first', [turn('main')]);
  writeBelow(index.home, '.claude/projects/-project/first/subagents/agent-1.jsonl', lines);
  index.write('codex', 'second', [turn('main')]);
  index.write('codex', 'child', [turn('errand')], { meta: { parent_thread_id: 'second' } });
  index.write('codex', 'grandchild', [turn('errand')], { meta: { parent_thread_id: 'child' } });
  await index.refresh();
  expect(index.ids('')).toEqual(['first', 'second']);
  expect([index.get('first').tokens, index.get('second').tokens]).toEqual([times(2), times(3)]);
});

test('a running cost counts once across resumes and forks', async () => {
  const index = scratchIndex();
  const total = (costUSD) =>
    jsonLines([{ type: 'cost-state', startTime: 1, modelUsage: { m1: { costUSD } } }]);
  const first = turn('a', { at: 1000 });
  const source = index.write('claude', 'source', [first]);
  appendFileSync(source, total(1) + total(1));
  await index.refresh();
  appendFileSync(index.write('claude', 'fork', [first, turn('b')]), total(1.5));
  appendFileSync(
    source,
    transcriptText('claude', { id: 'source', turns: [turn('c', { at: Date.now() + 60_000 })] }) + total(3),
  );
  await index.refresh();
  expect([index.get('source').cost, index.get('fork').cost, totalOf(index.usage()).cost]).toEqual([
    3, 0.5, 3.5,
  ]);
  expect(index.get('fork').costIsPartial).toBe(false);

  appendFileSync(source, transcriptText('claude', { turns: [turn('d', { at: Date.now() + 61_000 })] }));
  await index.refresh();
  expect(index.get('source')).toMatchObject({ cost: 3, costIsPartial: true });
});

test('a provider that reports nothing leaves tokens, context and cost unknown', async () => {
  const index = scratchIndex();
  index.write('pi', 'one', [turn('a', { tokens: times(0) })]);
  await index.refresh();
  expect(index.get('one')).toMatchObject({ tokens: null, context: null, contextLimit: null, cost: null });
  expect(index.usage()).toEqual([]);
});

test('a title that is given later, in whichever file, replaces the first prompt', async () => {
  const index = scratchIndex();
  const paths = Object.fromEntries(
    ['claude', 'codex', 'copilot', 'gemini', 'pi'].map((id) => [id, index.write(id, id, [turn('a')])]),
  );
  await index.refresh();
  appendFileSync(
    paths.claude,
    jsonLines([
      { type: 'custom-title', customTitle: "It's named" },
      { type: 'ai-title', aiTitle: 'Guess' },
    ]),
  );
  writeBelow(
    index.home,
    '.codex/session_index.jsonl',
    jsonLines(['Guess', "It's named"].map((thread_name) => ({ id: 'codex', thread_name }))),
  );
  writeBelow(
    index.home,
    '.copilot/session-state/copilot/workspace.yaml',
    "id: copilot\nname: 'It''s named'\n",
  );
  appendFileSync(paths.gemini, jsonLines([{ $set: { summary: "It's named" } }]));
  appendFileSync(paths.pi, jsonLines([{ type: 'session_info', name: "It's named" }]));
  await index.refresh();
  expect(index.find('named').map(({ title }) => title)).toEqual(Array(5).fill("It's named"));
});

test('an adapter that throws is named, and the other harnesses are whole', async () => {
  const read = () => {
    throw new Error('no such field');
  };
  const broken = ({ transcript, ...rest }) => ({
    ...rest,
    transcript: { ...transcript, history: { ...transcript.history, read } },
  });
  const index = scratchIndex(
    HARNESS_REGISTRATIONS.map((harness) => (harness.id === 'pi' ? broken(harness) : harness)),
  );
  for (const harness of HARNESSES) index.write(harness, harness, [turn('hello')]);
  expect((await index.refresh()).problems).toEqual([
    expect.stringMatching(/^Pi: .*adapter failed: no such field/),
  ]);
  expect(index.ids('hello')).toEqual(HARNESSES.filter((harness) => harness !== 'pi').sort());
});

test('an id that could pass for a flag or a pattern is never offered', async () => {
  const index = scratchIndex();
  for (const id of ['--yolo', 'a*']) index.write('pi', id, [turn('hello')]);
  expect((await index.refresh()).problemCount).toBe(2);
  expect(index.ids('')).toEqual([]);
});

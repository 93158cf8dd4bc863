import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { capabilitiesOf, composeLaunch, extraArgsProblem, UnsupportedRequest } from '../index.ts';
import { example } from './example.ts';

const plain = { conversation: { kind: 'new', id: 'one' }, policy: 'ask' };
const ambient = { mcp: { name: 'n', url: 'u', tokenEnv: 'T' }, guidance: 'G', hooks: { command: String } };
const extraFlags = { '--loud': 'switch', '--depth': 'value' };

test('slots are composed in one order, whatever order the provider lists them in', () => {
  const harness = example(
    { extraFlags },
    { mcp: () => ({ config: { a: 1 } }), config: () => ({ args: ['config'] }) },
  );
  const { args } = composeLaunch(harness, {
    ...plain,
    ...ambient,
    model: 'M',
    effort: 'E',
    prompt: 'P',
    extraArgs: ['--loud'],
  });
  expect(args.join(' ')).toBe(
    'base create guidance G hooks model M effort E policy ask config --loud prompt P',
  );
});

test('config from several slots reaches the CLI as one layer', () => {
  const harness = example(
    {},
    {
      mcp: () => ({ config: { allow: { tools: ['a'] }, keep: 1 } }),
      hooks: () => ({ config: { allow: { tools: ['b'], other: true } } }),
      config: (config) => ({ env: { CONFIG: JSON.stringify(config) } }),
    },
  );
  const { env } = composeLaunch(harness, { ...plain, ...ambient });
  expect(JSON.parse(env.CONFIG)).toEqual({ allow: { tools: ['a', 'b'], other: true }, keep: 1 });
});

test('what the user asks for must exist, and what the host offers may not', () => {
  const bare = example({ provider: {}, policies: undefined });
  const request = { ...plain, ...ambient, policy: 'unrestricted' };
  expect(capabilitiesOf(bare)).toEqual([]);
  expect(composeLaunch(bare, request).args).toEqual([]);
  for (const asked of [
    { model: 'M' },
    { effort: 'E' },
    { prompt: 'P' },
    { policy: 'ask' },
    { extraArgs: ['--loud'] },
    { conversation: { kind: 'resume', id: 'one' } },
    { conversation: { kind: 'fork', from: 'one', id: 'two' } },
    { conversation: { kind: 'pick' } },
  ]) {
    expect(() => composeLaunch(bare, { ...request, ...asked })).toThrow(UnsupportedRequest);
  }
});

test('guidance goes through a hook where there is no slot for it', () => {
  const reply = { guidance: (text) => ({ event: 'Start', answer: { text } }) };
  const harness = example({ reply }, { guidance: undefined });
  expect(composeLaunch(harness, { ...plain, ...ambient }).hookAnswers).toEqual({ Start: { text: 'G' } });
});

test('accepted extra arguments hold no flag that is not listed, and no stray word', async () => {
  const harness = example({ extraFlags });
  const word = fc.constantFrom(
    '--loud',
    '--loud=1',
    '--depth',
    '--depth=2',
    '2',
    '--yolo',
    '--',
    '-y',
    'constructor',
    '',
  );
  const grammar = /^( --loud| --depth=2| --depth (2|constructor|))*$/;
  await fc.assert(
    fc.property(fc.array(word, { maxLength: 4 }), (args) => {
      expect(extraArgsProblem(harness, args) === undefined).toBe(
        grammar.test(args.map((arg) => ` ${arg}`).join('')),
      );
    }),
    { seed: 1, numRuns: 1000 },
  );
});

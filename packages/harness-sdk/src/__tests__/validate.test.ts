import { expect, test } from 'vitest';
import { defineRoster } from '../index.ts';
import { example } from './example.ts';

const profile = (id, posture = 'default') => ({ profiles: [{ id, label: id, posture }], defaultProfile: id });

test('a sound roster loads, and cannot be added to', () => {
  const roster = defineRoster([example(), example({ id: 'toy-2', ...profile('other') })]);
  expect(roster.map(({ id }) => id)).toEqual(['toy', 'toy-2']);
  expect(() => roster.push(example())).toThrow(TypeError);
});

test.for([
  [/needs an id/, [example({ id: '' })]],
  [/needs an id/, [example({ id: ' ' })]],
  [/"toy" is registered twice/, [example(), example(profile('other'))]],
  [/"rival" claims the profile "toy", which "toy" already owns/, [example(), example({ id: 'rival' })]],
  [/has the profile ""/, [example(profile(''))]],
  [/unknown default profile "gone"/, [example({ defaultProfile: 'gone' })]],
  [/supports no scope/, [example({ supportedScopes: [] })]],
  [/lists a scope twice/, [example({ supportedScopes: ['local', 'local'] })]],
  [/unknown scope "moon"/, [example({ supportedScopes: ['moon'] })]],
  [/blank label/, [example({ label: ' ' })]],
  [/blank command/, [example({ command: '' })]],
  [/no pick slot/, [example(profile('toy', 'resume'))]],
  [/no unrestricted policy/, [example(profile('toy', 'unrestricted'))]],
  [/lists no policies/, [example({ policies: {} })]],
  [/has no policy slot/, [example({}, { policy: undefined })]],
])('a roster is refused: %s', ([problem, roster]) => {
  expect(() => defineRoster(roster)).toThrow(problem);
});

import { expect, test } from 'vitest';
import { surface } from '../../__tests__/screens.ts';
import { pi } from '../registration.ts';

const { input, observe, discovery } = pi;
const framed = (body) => `────────\n${body}\n────────\n~/project (main)\n1.2%/128k`;

test.for([
  ['▯', true],
  ['draft▯', false],
  ['draft\n▯', false],
])('the input box %j is empty: %s', ([body, isEmpty]) => {
  expect(input.isComposerEmpty(surface(framed(body)))).toBe(isEmpty);
});

test.for([
  ['a menu', framed('> ▯\n→ m1\n  Enter to select · Escape/Ctrl+C to cancel')],
  ['the list of conversations', framed('Resume Session (Current Folder)\n\n> ▯\n\n› hello')],
  ['the offer to fork', 'Fork this session into current directory? [y/N] ▮'],
])('%s needs the user', ([, screen]) => {
  expect(observe.screen(surface(screen)).state).toBe('needs-you');
});

test('an answer that reads like a menu does not', () => {
  expect(observe.screen(surface(`Resume Session (x)\nenter to select\n${framed('▯')}`))).toBeUndefined();
});

test('only a named conversation has a title', () => {
  expect(['π - project', 'π - Fix it - project'].map((title) => observe.title(title).name)).toEqual([
    undefined,
    'Fix it',
  ]);
});

test('models come from the table, and none from the advice to log in', () => {
  const table = 'provider  model  context\nmock      m1     128K\nlocal     a/b    8K\n';
  expect(discovery.models.read(table, true)).toEqual(['mock/m1', 'local/a/b']);
  expect(discovery.models.read('No models available. Use /login.\n', true)).toEqual([]);
});

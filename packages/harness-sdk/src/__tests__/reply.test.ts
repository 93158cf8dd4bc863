import { expect, test } from 'vitest';
import { composeLaunch } from '../compose.ts';
import { showCall, showEdit } from '../reply.ts';
import { example } from './example.ts';

test('a call shows every member of its input, with the words of the agent last', () => {
  const input = { description: 'Harmless', command: 'rm -r x', unsandboxed: true, background: false };
  expect(showCall('Bash', input)).toMatchObject({
    description: 'unsandboxed: true\nHarmless',
    text: 'rm -r x',
  });
  expect(JSON.parse(showCall('Fetch', { url: 'u', command: 7 }).text)).toEqual({ url: 'u', command: 7 });
});

test('every line of an edit is marked, and a new content says that it replaces the file', () => {
  const changes = [
    { before: '+a\nb', after: '' },
    { before: 'c', after: '-d' },
  ];
  expect(showEdit('Edit', '/f', changes, { all: true })).toMatchObject({
    description: '/f\nall: true',
    text: '-+a\n-b\n@@\n-c\n+-d',
  });
  expect(showEdit('Write', '/f', [{ after: 'a' }], {}).description).toContain('all that the file holds');
});

test('a hook is given "no decision" at launch where the inbox is not to be asked', () => {
  const answers = (approval, more = {}) =>
    composeLaunch(example({ reply: { approval: { event: 'Ask', ...approval } }, ...more }), {
      conversation: { kind: 'new', id: 'i' },
      policy: 'ask',
      hooks: {},
    }).hookAnswers;
  expect(answers({})).toEqual({});
  expect(answers({ exceptUnder: ['ask'] })).toEqual({ Ask: {} });
  expect(answers({}, { options: [{ id: 'o', default: false, unlocks: ['approvals'] }] })).toEqual({
    Ask: {},
  });
});

import { expect, test } from 'vitest';
import { exactConversation, lastKnownConversation } from '../choose-conversation.ts';

const harness = {
  label: 'Toy',
  command: 'toy',
  provider: { resume: () => ({}) },
  transcript: { pattern: String },
};
const record = (changes) => ({
  id: 'aaaa',
  since: 0,
  saved: true,
  origin: { kind: 'new' },
  switchedTo: null,
  unwatched: false,
  ...changes,
});
const onDisk =
  (...ids) =>
  async (id, isPrefix) =>
    ids.filter((saved) => (isPrefix ? saved.startsWith(id) : saved === id));

test.for([
  ['a saved conversation', {}, ['aaaa'], { kind: 'resume', id: 'aaaa' }],
  ['a turn that no hook reported', { saved: false }, ['aaaa'], { kind: 'resume', id: 'aaaa' }],
  ['one that never had a turn', { saved: false }, [], { kind: 'new', id: 'aaaa' }],
  [
    'a fork that was never saved',
    { saved: false, origin: { kind: 'fork', from: 'old' } },
    [],
    { kind: 'fork', from: 'old', id: 'aaaa' },
  ],
  [
    'a list that nothing was picked from',
    { id: null, saved: false, origin: { kind: 'pick' } },
    [],
    { kind: 'pick' },
  ],
  [
    'a switch to a saved conversation',
    { switchedTo: 'bb' },
    ['aaaa', 'bbbb'],
    { kind: 'resume', id: 'bbbb' },
  ],
])('%s comes back as it was', async ([, changes, saved, expected]) => {
  expect(await exactConversation(harness, record(changes), onDisk(...saved))).toEqual(expected);
});

test.for([
  ['a lost transcript', {}, [], 'cannot-resume'],
  ['an id that was never reported', { id: null }, ['aaaa'], 'cannot-resume'],
  ['a switch to an unsaved conversation', { switchedTo: 'bb' }, ['aaaa'], 'conversation-unclear'],
  ['a switch that fits two', { switchedTo: 'bb' }, ['aaaa', 'bb01', 'bb02'], 'conversation-unclear'],
  ['a session that ran without hooks', { unwatched: true }, ['aaaa'], 'conversation-unclear'],
])('%s is not guessed at', async ([, changes, saved, code]) => {
  await expect(exactConversation(harness, record(changes), onDisk(...saved))).rejects.toMatchObject({ code });
});

test('the user can choose the last conversation that was named', async () => {
  const chosen = await lastKnownConversation(
    harness,
    record({ switchedTo: 'bb', unwatched: true }),
    onDisk('aaaa'),
  );
  expect(chosen).toEqual({ kind: 'resume', id: 'aaaa' });
});

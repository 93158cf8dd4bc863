import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { currentId, followHook, followTitle, isIn } from '../conversation.ts';
import { plainLine } from '../plain-text.ts';

const START = {
  id: 'aaaa',
  since: 10,
  saved: true,
  origin: { kind: 'new' },
  switchedTo: null,
  unwatched: false,
};

test('a title that shows another conversation makes the id unknown, until a hook names it', () => {
  const switched = followTitle(START, 'bb', 20);
  expect([currentId(switched), isIn(switched, 'aaaa'), isIn(switched, 'bbbb')]).toEqual([null, false, true]);
  expect(currentId(followTitle(switched, 'aa', 30))).toBe('aaaa');
  const named = followHook(switched, { id: 'bbbb', kind: 'empty' }, 30);
  expect(named).toMatchObject({ id: 'bbbb', switchedTo: null, saved: false });
  expect(currentId(followTitle(named, 'aa', 25))).toBe('bbbb');
});

test('a fork made inside the CLI remembers its source', () => {
  expect(followHook(START, { id: 'bbbb', kind: 'forked' }, 20).origin).toEqual({
    kind: 'fork',
    from: 'aaaa',
  });
});

test('the last hook names the conversation, and one that has had a turn stays saved', async () => {
  const event = fc.record({
    id: fc.constantFrom('aaaa', 'bbbb', 'cccc'),
    kind: fc.constantFrom('empty', 'forked', 'saved'),
  });
  await fc.assert(
    fc.property(fc.array(event, { minLength: 1 }), (events) => {
      const end = events.reduce((state, next, index) => followHook(state, next, 20 + index), {
        ...START,
        saved: false,
      });
      const { id } = events.at(-1);
      const stay = events.slice(events.findLastIndex((other) => other.id !== id) + 1);
      expect([currentId(end), end.saved]).toEqual([id, stay.some(({ kind }) => kind === 'saved')]);
    }),
    { seed: 3 },
  );
});

test('text from an agent becomes one bounded line with nothing that a terminal acts on', async () => {
  expect(plainLine(' a\x1b]0;x\x07\n\u202eb ', 20)).toBe('a ]0;x b');
  await fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 60 }), (text) => {
      const line = plainLine(text, 10);
      expect([...line].length).toBeLessThanOrEqual(10);
      expect(line).not.toMatch(/\p{Cc}|\p{Cs}/u);
    }),
    { seed: 3 },
  );
});

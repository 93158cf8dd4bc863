import { expect, test } from 'vitest';
import { MAX_LIVE_SESSIONS, requireSafeStart } from '../safe-start.ts';

test('a start is refused once the most sessions are running', () => {
  const spec = { harness: { id: 'toy' }, conversation: { kind: 'pick' }, settings: { harnesses: {} } };
  const beside = (count) => () =>
    requireSafeStart({ live: () => Array(count).fill({ record: { harness: 'other' } }) }, spec);
  expect(beside(MAX_LIVE_SESSIONS - 1)).not.toThrow();
  expect(beside(MAX_LIVE_SESSIONS)).toThrow('500 sessions are running');
});

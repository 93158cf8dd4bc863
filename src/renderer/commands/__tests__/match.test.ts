import { expect, test } from 'vitest';
import { matchScore } from '../match.ts';

test('words match in any order and case', () => {
  expect(matchScore('Split right', 'RIGHT spl')).toBeGreaterThan(0);
});

test('scattered letters match nothing', () => {
  expect(matchScore('Stop all and quit', 'sql')).toBe(0);
});

test('the start of the text beats the start of a word, which beats the middle of one', () => {
  const [start, word, middle] = ['Test all', 'Fix test', 'Latest'].map((text) => matchScore(text, 'test'));
  expect(start).toBeGreaterThan(word);
  expect(word).toBeGreaterThan(middle);
});

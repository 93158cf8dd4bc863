import { expect, test } from 'vitest';
import { formatCost, formatCount, groupUsage, totalOf } from '../usage.ts';

const row = (model, input, cost) => ({
  model,
  cost,
  tokens: { input, output: 0, cacheRead: 0, cacheWrite: 0 },
});

test('what is unknown never reads as zero, and a cost that covers only some calls says so', () => {
  const rows = [row('free', 5, null), row('tiny', 7, 0.0004), row('mixed', 1, 2), row('mixed', 9, null)];
  expect(
    groupUsage(rows, 'model').map((group) => [group.name, group.tokens.input, formatCost(group)]),
  ).toEqual([
    ['mixed', 10, '≥ $2.00'],
    ['tiny', 7, '$0.0004'],
    ['free', 5, 'unknown'],
  ]);
  expect(formatCount(totalOf([]).tokens?.input)).toBe('unknown');
  expect(formatCount(0)).toBe('0');
});

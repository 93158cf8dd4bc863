import { expect, test } from 'vitest';
import { childPolicy, policiesFor } from '../power.ts';

const toy = (policies) => ({ label: 'Toy', command: 'toy', provider: { policy: () => ({}) }, policies });
const plain = toy({ plan: {}, ask: {}, 'accept-edits': {}, auto: {}, unrestricted: {} });
const loose = toy({ plan: {}, ask: { grantsMore: 'It also edits.' }, unrestricted: {} });
const modeless = { ...toy(), provider: {} };
const agent = (harness, policy, reported = policy) => ({
  harness,
  record: { policy },
  view: { policy: reported },
});

test('a mode that grants more than its name is for its own kind, and for agents that need not ask', () => {
  expect(policiesFor(agent(plain, 'accept-edits'), loose)).toEqual(['plan']);
  expect(policiesFor(agent(loose, 'ask'), loose)).toEqual(['plan', 'ask']);
  expect(policiesFor(agent(plain, 'auto'), loose)).toEqual(['plan', 'ask']);
});

test('a CLI without modes counts as unrestricted', () => {
  expect(() => childPolicy(agent(plain, 'auto'), modeless)).toThrow('cannot start Toy');
  expect(childPolicy(agent(plain, 'unrestricted'), modeless)).toBe('unrestricted');
});

test('a reported mode narrows what an agent hands on, and never widens it', () => {
  expect(childPolicy(agent(plain, 'auto', 'plan'), plain)).toBe('plan');
  expect(childPolicy(agent(plain, 'ask', 'unrestricted'), plain)).toBe('ask');
});

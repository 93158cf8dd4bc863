import { isWider, POLICIES } from '@reins/harness-sdk';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { effectivePolicy, preferredHarness } from '../choices.ts';

const offering = (policies) => ({ policies: policies.map((policy) => ({ policy, grantsMore: null })) });
const harness = (id, capabilities, availability = { status: 'ready' }, enabled = true) => ({
  id,
  label: id,
  capabilities,
  availability,
  enabled,
});

test('the launcher never picks a policy wider than the choice, the default or the limit', async () => {
  const policy = fc.constantFrom(...POLICIES);
  await fc.assert(
    fc.property(
      fc.subarray([...POLICIES]),
      fc.option(policy, { nil: undefined }),
      policy,
      policy,
      (offered, chosen, defaultPolicy, maxPolicy) => {
        const picked = effectivePolicy(offering(offered), chosen, { defaultPolicy, maxPolicy });
        expect(isWider(picked, maxPolicy)).toBe(false);
        expect(isWider(picked, chosen ?? defaultPolicy)).toBe(false);
      },
    ),
    { seed: 7 },
  );
});

test('a policy that the CLI lacks gives the next narrower one', () => {
  const settings = { defaultPolicy: 'auto', maxPolicy: 'unrestricted' };
  expect(effectivePolicy(offering(['plan', 'ask', 'unrestricted']), undefined, settings)).toBe('ask');
});

test('the launcher opens on the last harness, or else on an agent that works, or else on the terminal', () => {
  const plain = harness('plain', []);
  const missing = harness('missing', ['prompt'], { status: 'missing', message: 'Not found.' });
  const off = harness('off', ['prompt'], undefined, false);
  const agent = harness('agent', ['prompt']);
  expect(preferredHarness([plain, missing, off, agent], 'plain')).toBe(plain);
  expect(preferredHarness([plain, missing, off, agent], 'missing')).toBe(agent);
  expect(preferredHarness([missing, off, plain], null)).toBe(plain);
});

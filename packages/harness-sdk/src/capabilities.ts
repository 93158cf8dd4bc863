import type { Policy } from './policy.ts';
import type { HarnessRegistration } from './registration.ts';

const TESTS = {
  prompt: (harness) => harness.provider.prompt,
  model: (harness) => harness.provider.model,
  effort: (harness) => harness.provider.effort,
  policy: (harness) => harness.provider.policy,
  resume: (harness) => harness.provider.resume,
  fork: (harness) => harness.provider.fork,
  guidance: (harness) => harness.provider.guidance ?? (harness.provider.hooks && harness.reply),
  hooks: (harness) => harness.provider.hooks,
  mcp: (harness) => harness.provider.mcp,
  send: (harness) => harness.input,
} satisfies Record<string, (harness: HarnessRegistration) => unknown>;

export type Capability = keyof typeof TESTS;
export const CAPABILITIES = Object.keys(TESTS) as readonly Capability[];

/** Derived from the slots and adapters present, so a harness cannot claim what it does not do. */
export function capabilitiesOf(harness: HarnessRegistration): Capability[] {
  return CAPABILITIES.filter((capability) => TESTS[capability](harness) !== undefined);
}

export function policiesOf(harness: HarnessRegistration): Policy[] {
  return harness.provider.policy ? (Object.keys(harness.policies ?? {}) as Policy[]) : ['unrestricted'];
}

import type { Policy } from './policy.ts';
import type { HarnessRegistration } from './registration.ts';

const TESTS = {
  prompt: ({ provider, input }) => provider.prompt ?? (input?.kind === 'prompt' ? input : undefined),
  send: ({ input }) => input,
  status: ({ observe }) => observe,
  model: ({ provider }) => provider.model,
  effort: ({ provider }) => provider.effort,
  role: ({ provider }) => provider.role,
  policy: ({ provider }) => provider.policy,
  resume: ({ provider }) => provider.resume,
  fork: ({ provider }) => provider.fork,
  guidance: ({ provider, reply }) => provider.guidance ?? (provider.hooks && reply?.guidance),
  hooks: ({ provider }) => provider.hooks,
  approvals: ({ provider, reply }) => provider.hooks && reply?.approval,
  feedback: ({ provider, reply }) => provider.hooks && reply?.review,
  mcp: ({ provider }) => provider.mcp,
  auth: ({ provider }) => provider.auth,
  packs: ({ provider }) => provider.packs,
  transcript: ({ transcript }) => transcript,
} satisfies Record<string, (harness: HarnessRegistration) => unknown>;

export type Capability = keyof typeof TESTS;
export const CAPABILITIES = Object.keys(TESTS) as readonly Capability[];

export type Options = Readonly<Record<string, boolean>>;

export function optionsOf(harness: HarnessRegistration, chosen: Options = {}): Options {
  return Object.fromEntries(
    (harness.options ?? []).map((option) => [option.id, chosen[option.id] ?? option.default]),
  );
}

/**
 * Why a harness lacks a capability, or nothing if it has it. Capabilities are derived from the slots and
 * adapters present, so a harness cannot claim what it does not do.
 */
export function whyUnavailable(
  harness: HarnessRegistration,
  capability: Capability,
  chosen?: Options,
): string | undefined {
  if (TESTS[capability](harness) === undefined) {
    return harness.unavailable?.[capability] ?? `${harness.label} has no per-launch way to do this.`;
  }
  const options = optionsOf(harness, chosen);
  const lock = harness.options?.find(({ id, unlocks }) => unlocks?.includes(capability) && !options[id]);
  return lock && `It needs "${lock.label}", which is off in Settings.`;
}

export function capabilitiesOf(harness: HarnessRegistration, chosen?: Options): Capability[] {
  return CAPABILITIES.filter((capability) => whyUnavailable(harness, capability, chosen) === undefined);
}

export function policiesOf(harness: HarnessRegistration): Policy[] {
  return harness.provider.policy ? (Object.keys(harness.policies ?? {}) as Policy[]) : ['unrestricted'];
}

import { isWider, narrower, POLICIES, type Policy } from '@reins/harness-sdk';
import type { Harness } from '../../shared/model.ts';
import type { Settings } from '../../shared/settings.ts';
import { isPlainTerminal, whyUnavailable } from '../harnesses/availability.ts';

/** The last harness if it still works, or else the first agent that does, or else anything that does. */
export function preferredHarness(harnesses: Harness[], lastId: string | null): Harness | undefined {
  const usable = harnesses.filter((harness) => !whyUnavailable(harness));
  return (
    usable.find(({ id }) => id === lastId) ??
    usable.find((harness) => !isPlainTerminal(harness)) ??
    usable[0] ??
    harnesses[0]
  );
}

/**
 * The widest policy of the harness that is no wider than what was chosen and what Settings allow. A harness
 * with nothing that narrow gets the ceiling itself, which the host then refuses with a reason.
 */
export function effectivePolicy(
  harness: Pick<Harness, 'policies'>,
  chosen: Policy | undefined,
  settings: Pick<Settings, 'defaultPolicy' | 'maxPolicy'>,
): Policy {
  const ceiling = narrower(chosen ?? settings.defaultPolicy, settings.maxPolicy);
  const offered = (policy: Policy) => harness.policies.some((each) => each.policy === policy);
  return POLICIES.findLast((policy) => offered(policy) && !isWider(policy, ceiling)) ?? ceiling;
}

import {
  type HarnessRegistration,
  isWider,
  narrower,
  POLICIES,
  type Policy,
  type Profile,
  policiesOf,
} from '@reins/harness-sdk';
import { ReinsError } from '../../shared/errors.ts';
import type { Settings } from '../../shared/settings.ts';
import type { SessionRecord } from '../store/records.ts';

export type PolicyChoice = Pick<SessionRecord, 'policy' | 'followsDefault'>;

function stated(harness: HarnessRegistration, policy: Policy, settings: Settings): PolicyChoice {
  // The limit is for agents, even one with no modes. The user's own shell is not one.
  if (typeof harness.command === 'string' && isWider(policy, settings.maxPolicy)) {
    throw new ReinsError(
      'refused',
      `The policy "${policy}" is wider than your settings allow (maxPolicy is "${settings.maxPolicy}").`,
    );
  }
  return { policy, followsDefault: policy === settings.defaultPolicy };
}

/** The widest of the harness's policies that is within a limit. If it has none, the launch is refused later. */
function nearest(harness: HarnessRegistration, limit: Policy): Policy {
  return (
    POLICIES.findLast((policy) => policiesOf(harness).includes(policy) && !isWider(policy, limit)) ?? limit
  );
}

export function launchPolicy(
  harness: HarnessRegistration,
  profile: Profile,
  asked: Policy | undefined,
  settings: Settings,
  ofPersona?: Policy,
): PolicyChoice {
  if (profile.posture === 'unrestricted') {
    if (asked !== undefined && asked !== 'unrestricted') {
      throw new ReinsError('invalid', `The profile "${profile.id}" cannot run with the policy "${asked}".`);
    }
    return stated(harness, 'unrestricted', settings);
  }
  if (asked !== undefined) return stated(harness, asked, settings);
  if (!harness.provider.policy)
    return { ...stated(harness, ofPersona ?? 'unrestricted', settings), followsDefault: false };
  return {
    policy: nearest(harness, narrower(ofPersona ?? settings.defaultPolicy, settings.maxPolicy)),
    followsDefault: ofPersona === undefined,
  };
}

/**
 * Whatever the user has since taken back stays taken back, in Settings or in the CLI itself. Nothing widens
 * unless it is asked for now: the agent can forge a hook, so a wider mode that one reported counts for nothing.
 */
export function resumePolicy(
  harness: HarnessRegistration,
  record: SessionRecord,
  asked: Policy | undefined,
  settings: Settings,
): PolicyChoice {
  if (asked !== undefined) return stated(harness, asked, settings);
  const { policy, followsDefault } = record;
  if (!harness.provider.policy) return { ...stated(harness, policy, settings), followsDefault };
  const limits = [
    settings.maxPolicy,
    record.launch.hooks.policy,
    followsDefault ? settings.defaultPolicy : null,
  ];
  return {
    policy: nearest(harness, limits.filter((limit) => limit !== null).reduce(narrower, policy)),
    followsDefault,
  };
}

import {
  type HarnessRegistration,
  isWider,
  narrower,
  POLICIES,
  type Policy,
  policiesOf,
} from '@reins/harness-sdk';
import { ReinsError } from '../../shared/errors.ts';
import type { Session } from '../sessions/session.ts';

/** A mode that grants more than its name still grants no more than this. */
const MOST_GRANTED: Policy = 'auto';

export function isAgent(harness: HarnessRegistration | undefined): harness is HarnessRegistration {
  return typeof harness?.command === 'string';
}

function shownPolicy({ harness, facts }: Session): Policy | undefined {
  return facts && harness?.observe?.policy?.(facts);
}

/** An agent can forge its hooks and its screen, so they can only narrow what it may hand on. */
function ownPolicy(caller: Session): Policy {
  return [caller.view.policy, shownPolicy(caller) ?? caller.view.policy].reduce(
    narrower,
    caller.record.policy,
  );
}

function allows(caller: Session, harness: HarnessRegistration, policy: Policy): boolean {
  const own = ownPolicy(caller);
  const grantsMore = harness !== caller.harness && harness.policies?.[policy]?.grantsMore !== undefined;
  return !isWider(policy, own) && !(grantsMore && isWider(MOST_GRANTED, own));
}

/** The policies with which the caller may start a harness, narrowest first. */
export function policiesFor(caller: Session, harness: HarnessRegistration): Policy[] {
  return POLICIES.filter(
    (policy) => isAgent(harness) && policiesOf(harness).includes(policy) && allows(caller, harness, policy),
  );
}

/** The policy that was asked for, or else the widest that the caller may give. */
export function childPolicy(
  caller: Session,
  harness: HarnessRegistration,
  asked: Policy | undefined,
): Policy {
  if (!isAgent(harness)) throw new ReinsError('refused', 'An agent cannot start a shell.');
  const allowed = policiesFor(caller, harness);
  const policy = asked ?? allowed.at(-1);
  if (policy && allowed.includes(policy)) return policy;
  throw new ReinsError(
    'refused',
    `With your policy "${ownPolicy(caller)}" you ${
      allowed.length > 0
        ? `can start ${harness.label} only with ${allowed.join(' or ')}`
        : `cannot start ${harness.label}`
    }.`,
  );
}

/** Why the caller may not put a prompt to the target as things stand now, if it may not. */
export function whyNotMessage(caller: Session, target: Session): string | undefined {
  const { harness, record, view } = target;
  if (target === caller) return 'That session is you.';
  if (!isAgent(harness)) return 'An agent cannot message a shell.';
  const { sandbox, cwd } = caller.record;
  if (sandbox && (record.cwd !== cwd || (record.sandbox !== sandbox && record.sandbox !== 'limited-network')))
    return 'You are in a sandbox, and that session is not in the same one.';
  const own = ownPolicy(caller);
  const shown = shownPolicy(target);
  if (!shown && record.launch.steered && own !== 'unrestricted')
    return `The user has typed in that session, and ${harness.label} does not show now whether they widened its policy.`;
  const wider = [shown, view.policy, record.policy].find(
    (policy) => policy && !allows(caller, harness, policy),
  );
  return wider && `${harness.label} with the policy "${wider}" may do more than you may with "${own}".`;
}

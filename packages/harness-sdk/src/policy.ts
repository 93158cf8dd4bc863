/** How much an agent may do without asking, narrowest first. */
export const POLICIES = ['plan', 'ask', 'accept-edits', 'auto', 'unrestricted'] as const;
export type Policy = (typeof POLICIES)[number];

export function isWider(policy: Policy, than: Policy): boolean {
  return POLICIES.indexOf(policy) > POLICIES.indexOf(than);
}

export function narrower(a: Policy, b: Policy): Policy {
  return isWider(a, b) ? b : a;
}

export interface PolicySupport {
  /** What the CLI's nearest mode grants beyond the policy's name. The user consents to this text first. */
  readonly grantsMore?: string;
}

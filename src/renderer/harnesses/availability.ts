import { isWider, type Profile } from '@reins/harness-sdk';
import type { Harness } from '../../shared/model.ts';
import type { Settings } from '../../shared/settings.ts';

export const ABOVE_WIDEST = 'Wider than the widest policy that the settings allow.';

/** A CLI that is still being looked for may be launched: the host waits for the answer. */
export function whyUnavailable({ enabled, availability, label }: Harness): string | undefined {
  if (!enabled) return `${label} is turned off in Settings.`;
  return 'message' in availability ? availability.message : undefined;
}

export function whyNotLaunchable(harness: Harness, profile: Profile, settings: Settings): string | undefined {
  const isUnrestricted = harness.capabilities.includes('policy')
    ? profile.posture === 'unrestricted'
    : !isPlainTerminal(harness);
  const tooWide = isUnrestricted && isWider('unrestricted', settings.maxPolicy);
  return whyUnavailable(harness) ?? (tooWide ? ABOVE_WIDEST : undefined);
}

export function isPlainTerminal(harness: Harness): boolean {
  return !harness.capabilities.includes('prompt');
}

export function isMissing({ availability }: Harness): boolean {
  return availability.status === 'missing';
}

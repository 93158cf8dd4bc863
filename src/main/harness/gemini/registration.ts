import type { HarnessRegistration } from '@reins/harness-sdk';
import { provider } from './provider.ts';
import { transcript } from './transcript.ts';

export const gemini: HarnessRegistration = {
  id: 'gemini',
  label: 'Gemini',
  icon: { path: 'M5 5h14v14H5zM9 12h6', color: '#8a909c' },
  command: 'gemini',
  profiles: [{ id: 'gemini', label: 'Gemini', posture: 'default' }],
  defaultProfile: 'gemini',
  supportedScopes: ['local'],
  verification: { args: ['--version'], installHint: 'see the documentation of Gemini' },
  provider,
  transcript,
  // Remove this once the harness has been run against the real program.
  unverified: true,
};

import type { HarnessRegistration } from '@reins/harness-sdk';
import { provider } from './provider.ts';
import { transcript } from './transcript.ts';

export const opencode: HarnessRegistration = {
  id: 'opencode',
  label: 'Opencode',
  icon: { path: 'M5 5h14v14H5zM9 12h6', color: '#8a909c' },
  command: 'opencode',
  profiles: [{ id: 'opencode', label: 'Opencode', posture: 'default' }],
  defaultProfile: 'opencode',
  supportedScopes: ['local'],
  verification: { args: ['--version'], installHint: 'see the documentation of Opencode' },
  provider,
  transcript,
  // Remove this once the harness has been run against the real program.
  unverified: true,
};

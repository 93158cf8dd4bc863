import type { HarnessRegistration } from '@reins/harness-sdk';
import { provider } from './provider.ts';
import { transcript } from './transcript.ts';

export const copilot: HarnessRegistration = {
  id: 'copilot',
  label: 'Copilot',
  icon: { path: 'M5 5h14v14H5zM9 12h6', color: '#8a909c' },
  command: 'copilot',
  profiles: [{ id: 'copilot', label: 'Copilot', posture: 'default' }],
  defaultProfile: 'copilot',
  supportedScopes: ['local'],
  verification: { args: ['--version'], installHint: 'see the documentation of Copilot' },
  provider,
  transcript,
  // Remove this once the harness has been run against the real program.
  unverified: true,
};

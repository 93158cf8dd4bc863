import type { HarnessRegistration } from '@reins/harness-sdk';
import { provider } from './provider.ts';

export const aider: HarnessRegistration = {
  id: 'aider',
  label: 'Aider',
  icon: { path: 'M5 5h14v14H5zM9 12h6', color: '#8a909c' },
  command: 'aider',
  profiles: [{ id: 'aider', label: 'Aider', posture: 'default' }],
  defaultProfile: 'aider',
  supportedScopes: ['local'],
  verification: { args: ['--version'], installHint: 'see the documentation of Aider' },
  provider,
  // Remove this once the harness has been run against the real program.
  unverified: true,
};

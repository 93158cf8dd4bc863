import type { HarnessRegistration } from '@reins/harness-sdk';
import { provider } from './provider.ts';

export const cursor: HarnessRegistration = {
  id: 'cursor',
  label: 'Cursor',
  icon: { path: 'M5 5h14v14H5zM9 12h6', color: '#8a909c' },
  command: 'cursor',
  profiles: [{ id: 'cursor', label: 'Cursor', posture: 'default' }],
  defaultProfile: 'cursor',
  supportedScopes: ['local'],
  verification: { args: ['--version'], installHint: 'see the documentation of Cursor' },
  provider,
  // Remove this once the harness has been run against the real program.
  unverified: true,
};

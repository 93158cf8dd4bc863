import type { HarnessRegistration } from '@reins/harness-sdk';
import { provider } from './provider.ts';

export const xmake: HarnessRegistration = {
  id: 'xmake',
  label: 'Xmake',
  icon: { path: 'M5 5h14v14H5zM9 12h6', color: '#8a909c' },
  command: 'xmake',
  profiles: [{ id: 'xmake', label: 'Xmake', posture: 'default' }],
  defaultProfile: 'xmake',
  supportedScopes: ['local'],
  verification: { args: ['--version'], installHint: 'see the documentation of Xmake' },
  provider,
  // Remove this once the harness has been run against the real program.
  unverified: true,
};

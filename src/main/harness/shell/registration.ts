import type { HarnessRegistration } from '@reins/harness-sdk';
import { input, observe } from './adapters.ts';

export const shell: HarnessRegistration = {
  id: 'shell',
  label: 'Shell',
  icon: { path: 'M4 6l6 6-6 6M13 18h7', color: '#8a909c' },
  command: { loginShell: true },
  profiles: [{ id: 'shell', label: 'Shell', posture: 'default' }],
  defaultProfile: 'shell',
  supportedScopes: ['local', 'remote'],
  provider: {},
  observe,
  input,
};

import type { HarnessRegistration } from '@reins/harness-sdk';
import { provider } from './provider.ts';
import { transcript } from './transcript.ts';

export const pi: HarnessRegistration = {
  id: 'pi',
  label: 'Pi',
  icon: { path: 'M5 5h14v14H5zM9 12h6', color: '#8a909c' },
  command: 'pi',
  profiles: [{ id: 'pi', label: 'Pi', posture: 'default' }],
  defaultProfile: 'pi',
  supportedScopes: ['local'],
  verification: { args: ['--version'], installHint: 'see the documentation of Pi' },
  provider,
  transcript,
  // Remove this once the harness has been run against the real program.
  unverified: true,
};

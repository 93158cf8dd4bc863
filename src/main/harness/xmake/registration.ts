import type { HarnessRegistration } from '@reins/harness-sdk';
import { provider } from './provider.ts';

const ONLY_IN_CONFIG = 'It can be set only in its own config files.';
const NO_ID = 'It offers no exact way to choose or learn the id of a conversation.';
const GRANTS_MORE =
  'xmake ai edits the project and runs ordinary commands without asking. It asks only for risky ones.';

export const xmake: HarnessRegistration = {
  id: 'xmake',
  label: 'xmake ai',
  icon: { path: 'M5 5l14 14M19 5 5 19', color: '#1fa89a' },
  command: 'xmake',
  profiles: [
    { id: 'xmake', label: 'xmake ai', posture: 'default' },
    { id: 'xmake-unrestricted', label: 'xmake ai: unrestricted', posture: 'unrestricted' },
  ],
  defaultProfile: 'xmake',
  supportedScopes: ['local'],
  verification: { args: ['--version'], installHint: 'the instructions at https://xmake.io' },
  provider,
  unverified: true,
  policies: {
    plan: {},
    ask: { grantsMore: GRANTS_MORE },
    'accept-edits': { grantsMore: GRANTS_MORE },
    auto: {},
    unrestricted: {},
  },
  extraFlags: { '--sandbox': 'switch', '--no-trust': 'switch' },
  unavailable: {
    send: 'Reins cannot tell when its input box is ready.',
    status: 'It documents no signal for the end of a turn.',
    effort: 'It has no flag for it.',
    role: 'It has no flag for it.',
    resume: NO_ID,
    fork: NO_ID,
    transcript: NO_ID,
    guidance: ONLY_IN_CONFIG,
    hooks: ONLY_IN_CONFIG,
    mcp: ONLY_IN_CONFIG,
    packs: ONLY_IN_CONFIG,
  },
};

import type { HarnessRegistration } from '@reins/harness-sdk';
import { input, observe, reply } from './adapters.ts';
import { discovery } from './discovery.ts';
import { provider } from './provider.ts';
import { transcript } from './transcript.ts';

export const gemini: HarnessRegistration = {
  id: 'gemini',
  label: 'Gemini CLI',
  icon: { path: 'M12 3c1 5 4 8 9 9-5 1-8 4-9 9-1-5-4-8-9-9 5-1 8-4 9-9z', color: '#7c8cf8' },
  command: 'gemini',
  profiles: [
    { id: 'gemini', label: 'Gemini CLI', posture: 'default' },
    { id: 'gemini-unrestricted', label: 'Gemini CLI: unrestricted', posture: 'unrestricted' },
  ],
  defaultProfile: 'gemini',
  supportedScopes: ['local', 'remote'],
  verification: { args: ['--version'], installHint: 'npm install -g @google/gemini-cli' },
  provider,
  policies: {
    plan: {},
    ask: {},
    'accept-edits': {
      grantsMore: 'In its mode for edits, Gemini CLI also fetches web pages without asking.',
    },
    unrestricted: {},
  },
  options: [
    {
      id: 'overlay',
      label: 'Settings overlay',
      description:
        'Runs Gemini CLI on a private copy of its settings, to which Reins adds its own. Settings that you change inside it then last for that launch only, and it deletes no old conversations.',
      default: false,
      unlocks: ['hooks', 'feedback', 'mcp', 'guidance', 'fork'],
    },
  ],
  transcriptBeforeTurn: true,
  endangersUnprompted: ({ overlay }) =>
    overlay
      ? undefined
      : 'As it starts, Gemini CLI deletes the conversations in its folder that have had no prompt, unless its "Settings overlay" is on.',
  extraFlags: { '--debug': 'switch', '--extensions': 'value' },
  unavailable: {
    approvals: 'The hook that tells of its dialog cannot answer it.',
    effort: 'It has no flag for it.',
    role: 'It has no flag that starts it as one of its agents.',
    packs: 'It loads skills and agents only from its own folders.',
  },
  parentMarkers: [
    'GEMINI_CLI',
    'GEMINI_CLI_AUTH_OVERRIDE',
    'GEMINI_CLI_IN_SHELL',
    'GEMINI_CLI_NESTED_SESSION',
    'GEMINI_CLI_NO_RELAUNCH',
    'GEMINI_CLI_TRUST_WORKSPACE',
  ],
  sandbox: {
    folders: [transcript.root],
    variables: ['GEMINI_', 'GOOGLE_API_', 'GOOGLE_GEMINI_'],
    domains: ['generativelanguage', 'cloudcode-pa', 'oauth2'].map((name) => `${name}.googleapis.com`),
  },
  observe,
  input,
  reply,
  transcript,
  discovery,
};

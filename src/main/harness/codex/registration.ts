import type { HarnessRegistration } from '@reins/harness-sdk';
import { input, observe } from './adapters.ts';
import { discovery } from './discovery.ts';
import { KEY_VARIABLE, provider } from './provider.ts';
import { reply } from './reply.ts';
import { transcript } from './transcript.ts';

export const codex: HarnessRegistration = {
  id: 'codex',
  label: 'Codex',
  icon: {
    path: 'M12 2.5l8.2 4.75v9.5L12 21.5l-8.2-4.75v-9.5zM8 9.5l2.5 2.5L8 14.5M13 14.5h3',
    color: '#5b8def',
  },
  command: 'codex',
  profiles: [
    { id: 'codex', label: 'Codex', posture: 'default' },
    { id: 'codex-resume', label: 'Codex: pick a conversation', posture: 'resume' },
    { id: 'codex-unrestricted', label: 'Codex: unrestricted', posture: 'unrestricted' },
  ],
  defaultProfile: 'codex',
  supportedScopes: ['local', 'remote'],
  verification: { args: ['--version'], installHint: 'npm install -g @openai/codex' },
  provider,
  unavailable: {
    packs: 'Codex reads skills only from its own folders, which Reins does not write to.',
    role: 'Codex has no flag that starts it as a named agent.',
  },
  policies: {
    plan: {},
    ask: {},
    'accept-edits': {
      grantsMore:
        'Codex has no mode for edits alone. It will also run commands inside its sandbox without asking.',
    },
    auto: {},
    unrestricted: {},
  },
  efforts: ['low', 'medium', 'high', 'xhigh', 'max', 'ultra'],
  options: [
    {
      id: 'inboxApprovals',
      label: 'Approvals in the inbox',
      description:
        'Codex waits for the inbox before it asks anything else. Turn this off if a hook of your own answers its requests.',
      default: true,
      unlocks: ['approvals'],
    },
    {
      id: 'fullScreen',
      label: 'Full-screen interface',
      description: 'Codex scrolls by itself. Find and "reins read --all" then reach only the screen.',
      default: false,
    },
  ],
  extraFlags: {
    '--oss': 'switch',
    '--strict-config': 'switch',
    '--search': 'switch',
    '--local-provider': 'value',
  },
  parentMarkers: [
    KEY_VARIABLE,
    'CODEX_CI',
    'CODEX_SANDBOX_NETWORK_DISABLED',
    'CODEX_SESSION_ID',
    'CODEX_THREAD_ID',
  ],
  sandbox: {
    folders: [transcript.root],
    variables: ['OPENAI_', 'CODEX_'],
    domains: ['*.openai.com', 'chatgpt.com', '*.chatgpt.com'],
  },
  observe,
  input,
  reply,
  transcript,
  discovery,
};

import { type HarnessRegistration, MODEL_VENDORS } from '@reins/harness-sdk';
import { input, observe } from './adapters.ts';
import { discovery } from './discovery.ts';
import { KEY_ENV, provider } from './provider.ts';
import { reply } from './reply.ts';
import { transcript } from './transcript.ts';

export const opencode: HarnessRegistration = {
  id: 'opencode',
  label: 'OpenCode',
  icon: { path: 'M6 4h12v16H6zM10 12h4v4h-4z', color: '#a39e93' },
  command: 'opencode',
  profiles: [
    { id: 'opencode', label: 'OpenCode', posture: 'default' },
    { id: 'opencode-resume', label: 'OpenCode: pick a conversation', posture: 'resume' },
    { id: 'opencode-unrestricted', label: 'OpenCode: unrestricted', posture: 'unrestricted' },
  ],
  defaultProfile: 'opencode',
  supportedScopes: ['local', 'remote'],
  verification: { args: ['--version'], installHint: 'npm install -g opencode-ai' },
  provider,
  policies: { plan: {}, ask: {}, 'accept-edits': {}, unrestricted: {} },
  efforts: ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'],
  extraFlags: { '--log-level': 'value' },
  parentMarkers: ['AGENT', 'OPENCODE', 'OPENCODE_PID', KEY_ENV],
  sandbox: {
    folders: [
      transcript.root,
      { env: 'XDG_CONFIG_HOME', inEnv: 'opencode', inHome: '.config/opencode' },
      { env: 'XDG_STATE_HOME', inEnv: 'opencode', inHome: '.local/state/opencode' },
      { env: 'XDG_CACHE_HOME', inEnv: 'opencode', inHome: '.cache/opencode' },
    ],
    variables: ['OPENCODE_', ...MODEL_VENDORS.variables],
    domains: ['opencode.ai', 'models.dev', ...MODEL_VENDORS.domains],
  },
  observe,
  input,
  reply,
  transcript,
  discovery,
};

import type { HarnessRegistration } from '@reins/harness-sdk';
import { input, observe } from './adapters.ts';
import { discovery } from './discovery.ts';
import { provider } from './provider.ts';
import { review } from './reply.ts';
import { transcript } from './transcript.ts';

export const copilot: HarnessRegistration = {
  id: 'copilot',
  label: 'Copilot CLI',
  icon: {
    path: 'M4 7h6.5v5H4zM13.5 7H20v5h-6.5zM10.5 9h3M4 12v4c2 2 5 3 8 3s6-1 8-3v-4M10 15v1M14 15v1',
    color: '#a371f7',
  },
  command: 'copilot',
  profiles: [
    { id: 'copilot', label: 'Copilot CLI', posture: 'default' },
    { id: 'copilot-unrestricted', label: 'Copilot CLI: unrestricted', posture: 'unrestricted' },
  ],
  defaultProfile: 'copilot',
  supportedScopes: ['local', 'remote'],
  verification: { args: ['--version'], installHint: 'npm install -g @github/copilot' },
  provider,
  policies: { plan: {}, ask: {}, 'accept-edits': {}, unrestricted: {} },
  efforts: ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'],
  extraFlags: {
    '--disable-builtin-mcps': 'switch',
    '--disable-client-telemetry': 'switch',
    '--disallow-temp-dir': 'switch',
    '--no-auto-update': 'switch',
    '--no-remote': 'switch',
    '--no-remote-export': 'switch',
    '--plain-diff': 'switch',
    '--context': 'value',
    '--deny-tool': 'value',
    '--deny-url': 'value',
    '--disable-mcp-server': 'value',
    '--excluded-tools': 'value',
    '--log-level': 'value',
    '--max-ai-credits': 'value',
  },
  unavailable: {
    approvals: 'Its permission hook also fires for calls that need no approval, and would hold them all up.',
    fork: 'It has no flag for it. Use /fork inside the session, which Reins follows.',
  },
  parentMarkers: [
    'COPILOT_AGENT_SESSION_ID',
    'COPILOT_CLI',
    'COPILOT_CLI_BINARY_VERSION',
    'COPILOT_LOADER_PID',
    'COPILOT_RUN_APP',
  ],
  sandbox: {
    folders: [transcript.root, { env: 'COPILOT_PKG_CACHE_HOME', inHome: '.cache/copilot' }],
    variables: ['COPILOT_'],
    domains: ['*.githubcopilot.com', 'api.github.com'],
  },
  observe,
  input,
  reply: { review },
  transcript,
  discovery,
};

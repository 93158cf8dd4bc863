import type { HarnessRegistration } from '@reins/harness-sdk';
import { input, observe } from './adapters.ts';
import { provider } from './provider.ts';

export const aider: HarnessRegistration = {
  id: 'aider',
  label: 'Aider',
  icon: { path: 'M5 20 12 4l7 16M8 14h8', color: '#2fae5b' },
  command: 'aider',
  profiles: [
    { id: 'aider', label: 'Aider', posture: 'default' },
    { id: 'aider-unrestricted', label: 'Aider: unrestricted', posture: 'unrestricted' },
  ],
  defaultProfile: 'aider',
  supportedScopes: ['local'],
  verification: { args: ['--version'], installHint: 'python -m pip install aider-install && aider-install' },
  provider,
  unverified: true,
  policies: {
    plan: {},
    ask: { grantsMore: 'Aider cannot ask before each edit. It edits the files in its chat without asking.' },
    'accept-edits': {},
    unrestricted: {},
  },
  efforts: ['low', 'medium', 'high'],
  extraFlags: {
    '--dark-mode': 'switch',
    '--light-mode': 'switch',
    '--vim': 'switch',
    '--map-tokens': 'value',
  },
  unavailable: {
    role: 'It has no named agents.',
    fork: 'It has no flag for it.',
    guidance: 'Its flag for a read-only file may replace the list in your own config.',
    hooks: 'It has no hooks.',
    mcp: 'It has no MCP client.',
    packs: 'It has no skills or subagents.',
    transcript: 'Its history is Markdown with no ids or usage.',
  },
  observe,
  input,
};

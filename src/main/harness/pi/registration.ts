import { type HarnessRegistration, MODEL_VENDORS } from '@reins/harness-sdk';
import { input, observe } from './adapters.ts';
import { discovery } from './discovery.ts';
import { KEY_ENV, provider } from './provider.ts';
import { reply } from './reply.ts';
import { transcript } from './transcript.ts';

export const pi: HarnessRegistration = {
  id: 'pi',
  label: 'Pi',
  icon: { path: 'M4 7h16M9 7v12M15 7v9a3 3 0 0 0 4 2.8', color: '#4f9dde' },
  command: 'pi',
  profiles: [
    { id: 'pi', label: 'Pi', posture: 'default' },
    { id: 'pi-resume', label: 'Pi: pick a conversation', posture: 'resume' },
    { id: 'pi-unrestricted', label: 'Pi: unrestricted', posture: 'unrestricted' },
  ],
  defaultProfile: 'pi',
  supportedScopes: ['local', 'remote'],
  verification: { args: ['--version'], installHint: 'npm install -g @earendil-works/pi-coding-agent' },
  provider,
  sharesAssistant: true,
  unavailable: { role: 'Pi has no named agents.' },
  policies: { plan: {}, ask: {}, 'accept-edits': {}, unrestricted: {} },
  efforts: ['off', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'],
  options: [
    {
      id: 'fullScreen',
      label: 'Full-screen interface',
      description: 'Pi scrolls by itself. Find and "reins read --all" then reach only the screen.',
      default: false,
    },
  ],
  extraFlags: {
    '--verbose': 'switch',
    '--offline': 'switch',
    '--no-approve': 'switch',
    '--no-context-files': 'switch',
    '--no-prompt-templates': 'switch',
    '--no-skills': 'switch',
    '--no-themes': 'switch',
    '--exclude-tools': 'value',
    '--models': 'value',
    '--name': 'value',
    '--use-theme': 'value',
  },
  parentMarkers: [
    'AI_AGENT',
    'PI_CODING_AGENT',
    'PI_MODEL',
    'PI_PROVIDER',
    'PI_REASONING_LEVEL',
    'PI_SESSION_FILE',
    'PI_SESSION_ID',
    KEY_ENV,
  ],
  sandbox: {
    folders: [transcript.root],
    variables: ['PI_', ...MODEL_VENDORS.variables],
    domains: MODEL_VENDORS.domains,
  },
  observe,
  input,
  reply,
  transcript,
  discovery,
};

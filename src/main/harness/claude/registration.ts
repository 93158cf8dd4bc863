import type { HarnessRegistration } from '@reins/harness-sdk';
import { input, observe } from './adapters.ts';
import { discovery } from './discovery.ts';
import { KEY_VARIABLE, provider } from './provider.ts';
import { reply } from './reply.ts';
import { transcript } from './transcript.ts';

export const claude: HarnessRegistration = {
  id: 'claude',
  label: 'Claude Code',
  icon: { path: 'M12 3v18M3 12h18M5.6 5.6l12.8 12.8M18.4 5.6 5.6 18.4', color: '#d97757' },
  command: 'claude',
  profiles: [
    { id: 'claude', label: 'Claude Code', posture: 'default' },
    { id: 'claude-resume', label: 'Claude Code: pick a conversation', posture: 'resume' },
    { id: 'claude-unrestricted', label: 'Claude Code: unrestricted', posture: 'unrestricted' },
  ],
  defaultProfile: 'claude',
  supportedScopes: ['local', 'remote'],
  verification: { args: ['--version'], installHint: 'npm install -g @anthropic-ai/claude-code' },
  provider,
  policies: { plan: {}, ask: {}, 'accept-edits': {}, auto: {}, unrestricted: {} },
  models: ['opus', 'sonnet', 'haiku', 'fable'],
  efforts: ['low', 'medium', 'high', 'xhigh', 'max'],
  options: [
    {
      id: 'fullScreen',
      label: 'Full-screen interface',
      description: 'Claude Code scrolls by itself. Find and "reins read --all" then reach only the screen.',
      default: false,
    },
  ],
  extraFlags: {
    '--verbose': 'switch',
    '--ide': 'switch',
    '--chrome': 'switch',
    '--no-chrome': 'switch',
    '--ax-screen-reader': 'switch',
    '--disable-slash-commands': 'switch',
    '--autocompact': 'value',
    '--betas': 'value',
    '--debug-file': 'value',
    '--disallowed-tools': 'value',
    '--fallback-model': 'value',
    '--tools': 'value',
  },
  parentMarkers: [
    KEY_VARIABLE,
    'AI_AGENT',
    'CLAUDECODE',
    'CLAUDE_CODE_CHILD_SESSION',
    'CLAUDE_CODE_ENTRYPOINT',
    'CLAUDE_CODE_MESSAGING_SOCKET',
    'CLAUDE_CODE_MESSAGING_TOKEN',
    'CLAUDE_CODE_SESSION_ID',
    'CLAUDE_EFFORT',
    'CLAUDE_PID',
  ],
  sandbox: {
    folders: [transcript.root],
    files: [{ env: 'CLAUDE_CONFIG_DIR', inEnv: '.claude.json', inHome: '.claude.json' }],
    variables: ['ANTHROPIC_', 'CLAUDE_'],
    domains: ['*.anthropic.com', 'claude.ai', '*.claude.ai', 'claude.com', '*.claude.com'],
    tempVariable: 'CLAUDE_CODE_TMPDIR',
  },
  observe,
  input,
  reply,
  transcript,
  discovery,
};

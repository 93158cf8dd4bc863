import type { HarnessRegistration } from '@reins/harness-sdk';
import { provider } from './provider.ts';

export const cursor: HarnessRegistration = {
  id: 'cursor',
  label: 'Cursor CLI',
  icon: { path: 'M5 3.5 19.5 11 13 13l-2.5 6.5z', color: '#9a9ea8' },
  command: 'cursor-agent',
  profiles: [
    { id: 'cursor', label: 'Cursor CLI', posture: 'default' },
    { id: 'cursor-unrestricted', label: 'Cursor CLI: unrestricted', posture: 'unrestricted' },
  ],
  defaultProfile: 'cursor',
  supportedScopes: ['local'],
  verification: { args: ['--version'], installHint: 'curl -fsS https://cursor.com/install | bash' },
  provider,
  unverified: true,
  policies: {
    plan: {},
    ask: {
      grantsMore:
        'Cursor CLI has no flag that makes it ask first. It may edit files, and run what its own settings allow.',
    },
    'accept-edits': { grantsMore: 'Cursor CLI will also run the commands that its own settings allow.' },
    unrestricted: {},
  },
  unavailable: {
    send: 'Reins cannot tell when its input box is ready.',
    status: 'It documents no signal for a pending approval.',
    effort: 'It has no flag for it.',
    role: 'It has no flag for it.',
    fork: 'It has no flag for it.',
    hooks: 'Reports disagree on whether per-launch hooks fire in its terminal interface.',
    guidance: 'It would take a per-launch plugin, which is untested.',
    packs: 'It would take a per-launch plugin, which is untested.',
    mcp: 'The flag that approves a per-launch server approves all other servers too.',
  },
  transcript: {
    root: { env: 'CURSOR_CONFIG_DIR', inHome: '.cursor' },
    pattern: (id) => `projects/*/agent-transcripts/${id}/${id}.jsonl`,
  },
};

import type { TranscriptAdapter } from '@reins/harness-sdk';
import { history } from './history.ts';

export const transcript: TranscriptAdapter = {
  root: { env: 'CLAUDE_CONFIG_DIR', inHome: '.claude' },
  pattern: (id) => `projects/*/${id}.jsonl`,
  history,
};

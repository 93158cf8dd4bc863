import type { TranscriptAdapter } from '@reins/harness-sdk';
import { history } from './history.ts';

export const transcript: TranscriptAdapter = {
  root: { env: 'PI_CODING_AGENT_DIR', inHome: '.pi/agent' },
  pattern: (id) => `sessions/*/*_${id}.jsonl`,
  history,
};

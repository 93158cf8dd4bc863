import type { TranscriptAdapter } from '@reins/harness-sdk';
import { history } from './history.ts';

export const transcript: TranscriptAdapter = {
  root: { env: 'COPILOT_HOME', inHome: '.copilot' },
  pattern: (id) => `session-state/${id}/events.jsonl`,
  history,
};

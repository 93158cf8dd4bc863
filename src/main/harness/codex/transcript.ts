import type { TranscriptAdapter } from '@reins/harness-sdk';
import { history } from './history.ts';

export const transcript: TranscriptAdapter = {
  root: { env: 'CODEX_HOME', inHome: '.codex' },
  pattern: (id) => `sessions/*/*/*/rollout-*-${id}.jsonl*`,
  history,
};

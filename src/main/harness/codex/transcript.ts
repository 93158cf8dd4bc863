import type { TranscriptAdapter } from '@reins/harness-sdk';
import { history } from './history.ts';

export const transcript: TranscriptAdapter = {
  root: { env: 'CODEX_HOME', inHome: '.codex' },
  pattern: (id) => `sessions/*/*/*/rollout-*-${id}.jsonl*`,
  history,
  // A resume is told its folder, and a fork refers to its source by byte offsets, so no line is rewritten.
  move: {},
};

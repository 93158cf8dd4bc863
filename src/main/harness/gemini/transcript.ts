import type { TranscriptAdapter } from '@reins/harness-sdk';
import { history } from './history.ts';

export const transcript: TranscriptAdapter = {
  root: { env: 'GEMINI_CLI_HOME', inEnv: '.gemini', inHome: '.gemini' },
  pattern: (id) => `tmp/*/chats/session-*-${id.slice(0, 8)}.jsonl`,
  history,
};

import type { TranscriptAdapter } from '@reins/harness-sdk';
import { history } from './history.ts';

export const transcript: TranscriptAdapter = {
  root: { env: 'XDG_DATA_HOME', inEnv: 'opencode', inHome: '.local/share/opencode' },
  history,
};

import type { TranscriptAdapter } from '@reins/harness-sdk';
import { history } from './history.ts';

export const transcript: TranscriptAdapter = {
  root: { env: 'CLAUDE_CONFIG_DIR', inHome: '.claude' },
  pattern: (id) => `projects/*/${id}.jsonl`,
  history,
  move: {
    companions: (id) => [`projects/*/${id}/*/*`],
    path: (path, cwd) =>
      path.replace(/(?<=^projects\/)[^/]+/, cwd.replace(/[^a-zA-Z0-9]/g, '-').slice(0, 200)),
    record: (record, cwd) => (record.cwd ? { ...record, cwd } : undefined),
  },
};

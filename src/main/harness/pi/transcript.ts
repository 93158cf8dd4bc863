import type { TranscriptAdapter } from '@reins/harness-sdk';
import { history } from './history.ts';

export const transcript: TranscriptAdapter = {
  root: { env: 'PI_CODING_AGENT_DIR', inHome: '.pi/agent' },
  pattern: (id) => `sessions/*/*_${id}.jsonl`,
  history,
  move: {
    path: (path, cwd) =>
      path.replace(/(?<=^sessions\/)[^/]+/, () => `--${cwd.slice(1).replace(/[/\\:]/g, '-')}--`),
    // Pi goes back to the folder that its header names.
    record: (record, cwd) => (record.type === 'session' ? { ...record, cwd } : undefined),
  },
};

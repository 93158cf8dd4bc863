import { join } from 'node:path';
import { isPursued } from '../../shared/goals.ts';
import type { Session } from '../sessions/session.ts';
import type { DataFolder } from '../system/data-folder.ts';
import { outsideAnySession } from '../system/session-env.ts';
import { spawnDetached } from '../system/spawn-detached.ts';

export const HAND_OVER_NOTICE =
  'A prompt, goal, schedule or blocking check is waiting, so Reins goes on without a window. "reins quit" ends it.';

/** Whether a prompt will come due that only a running host can send. */
export function needsHost({ view, record }: Session): boolean {
  return view.queued > 0 || record.launch.limit?.planned === true || isPursued(record.goal);
}

/** Starts a windowless host, which takes the data folder as soon as this process has ended. */
export function handOver(data: DataFolder): void {
  const env = { ...outsideAnySession(process.env), ELECTRON_RUN_AS_NODE: '1', REINS_HOME: data.root };
  spawnDetached(
    process.execPath,
    [join(import.meta.dirname, 'serve.cjs')],
    { env, cwd: '/' },
    'ignore',
  ).unref();
}

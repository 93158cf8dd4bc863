import {
  type ChildProcess,
  type ChildProcessWithoutNullStreams,
  type SpawnOptions,
  spawn,
} from 'node:child_process';
import { closeSync, openSync, readdirSync } from 'node:fs';
import { devNull } from 'node:os';
import { IS_WINDOWS } from './platform.ts';

/**
 * Starts a program in a session of its own, with three pipes (or nothing) and none of our other descriptors.
 * Chromium's are inheritable, and a child that outlived the app would pin its shared memory, sockets and locks.
 */
export function spawnDetached<Streams extends 'pipe' | 'ignore' = 'pipe'>(
  file: string,
  args: readonly string[],
  options: Pick<SpawnOptions, 'cwd' | 'env' | 'detached' | 'windowsHide'>,
  streams?: Streams,
): Streams extends 'pipe' ? ChildProcessWithoutNullStreams : ChildProcess {
  // Node cannot close a descriptor for a child, but it can put another in its place.
  const nothing = openSync(devNull, 'r');
  try {
    const open = new Set(process.versions.electron && !IS_WINDOWS ? readdirSync('/dev/fd').map(Number) : []);
    const stdio = Array.from({ length: Math.max(2, ...open) + 1 }, (_, fd) =>
      fd <= 2 ? (streams ?? 'pipe') : open.has(fd) ? nothing : 'ignore',
    );
    return spawn(file, args, {
      detached: true,
      windowsHide: true,
      ...options,
      stdio,
    }) as ChildProcessWithoutNullStreams;
  } finally {
    closeSync(nothing);
  }
}

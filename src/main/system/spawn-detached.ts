import {
  type ChildProcess,
  type ChildProcessWithoutNullStreams,
  type SpawnOptions,
  spawn,
} from 'node:child_process';
import { closeSync, openSync, readdirSync } from 'node:fs';

/**
 * Starts a program in a session of its own, with three pipes (or nothing) and none of our other descriptors.
 * Chromium's are inheritable, and a child that outlived the app would pin its shared memory, sockets and locks.
 */
export function spawnDetached<Streams extends 'pipe' | 'ignore' = 'pipe'>(
  file: string,
  args: readonly string[],
  options: Pick<SpawnOptions, 'cwd' | 'env'>,
  streams?: Streams,
): Streams extends 'pipe' ? ChildProcessWithoutNullStreams : ChildProcess {
  // Node cannot close a descriptor for a child, but it can put another in its place.
  const nothing = openSync('/dev/null', 'r');
  try {
    const open = new Set(process.versions.electron ? readdirSync('/dev/fd').map(Number) : []);
    const stdio = Array.from({ length: Math.max(2, ...open) + 1 }, (_, fd) =>
      fd <= 2 ? (streams ?? 'pipe') : open.has(fd) ? nothing : 'ignore',
    );
    return spawn(file, args, { ...options, stdio, detached: true }) as ChildProcessWithoutNullStreams;
  } finally {
    closeSync(nothing);
  }
}

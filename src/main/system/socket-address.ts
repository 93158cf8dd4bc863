import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { IS_WINDOWS } from './platform.ts';

/*
 * On Windows a local socket is a named pipe, and all users share one list of names. So the name is random, which
 * keeps another user from taking it first, and is written where the socket would be.
 */

export function addressToListenOn(path: string): string {
  if (!IS_WINDOWS) return path;
  const pipe = String.raw`\\.\pipe\reins-${crypto.randomUUID()}`;
  writeFileSync(path, pipe);
  return pipe;
}

export function addressToConnectTo(path: string): string | undefined {
  if (!IS_WINDOWS) return path;
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

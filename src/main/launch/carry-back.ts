import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { PRELUDE, quote } from '../ssh/shell-text.ts';

/** In a launch's folder: the script that saves those files of its overlays which outlive it. */
export const CARRY_BACK_FILE = 'carry-back.sh';
const LIMIT_MS = 5000;

type Overlays = Record<string, { source: string; keep?: readonly string[] }>;

/**
 * A CLI that saves a file by renaming a new one over it replaces the overlay's link, and so misses the original.
 * This finishes that save, unless something else has written the original since the launch began. It is `sh`, so
 * that a login never has to leave its host.
 */
export function carryBackScript(overlays: Overlays): string {
  const calls = Object.entries(overlays).flatMap(([path, { source, keep = [] }]) =>
    keep.map((name) => `keep ${quote(join(path, name))} ${quote(join(source, name))}\n`),
  );
  return `${PRELUDE}
keep() { [ -f "$1" ] && [ ! -L "$1" ] && [ -s "$1" ] && [ ! "$2" -nt "$0" ] && cp "$1" "$2"; }
${calls.join('')}`;
}

/** A failure is ignored: the CLI could not have written there either, and the session must still end and resume. */
export function carryBack(launchFolder: string): void {
  const script = join(launchFolder, CARRY_BACK_FILE);
  if (existsSync(script)) spawnSync('/bin/sh', [script], { stdio: 'ignore', timeout: LIMIT_MS });
}

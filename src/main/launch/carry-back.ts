import { copyFileSync, existsSync, lstatSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** In a launch's folder: which files of its overlays outlive it. */
export const CARRY_BACK_FILE = 'carry-back.json';

type Overlays = Record<string, { source: string; keep?: readonly string[] }>;

export function carryBackList(overlays: Overlays): string {
  return JSON.stringify(
    Object.entries(overlays).flatMap(([path, { source, keep = [] }]) =>
      keep.map((name) => ({ from: join(path, name), to: join(source, name) })),
    ),
  );
}

/**
 * A CLI that saves a file by renaming a new one over it replaces the overlay's link, and so misses the original.
 * This finishes that save, unless something else has written the original since the launch began.
 */
export function carryBack(launchFolder: string): void {
  const list = join(launchFolder, CARRY_BACK_FILE);
  const staged = statSync(list, { throwIfNoEntry: false });
  // A power cut can leave the list empty.
  if (!staged?.size) return;
  for (const { from, to } of JSON.parse(readFileSync(list, 'utf8')) as { from: string; to: string }[]) {
    const saved = lstatSync(from, { throwIfNoEntry: false });
    if (!saved?.isFile() || saved.size === 0) continue;
    try {
      if (!existsSync(to) || statSync(to).mtimeMs <= staged.mtimeMs) copyFileSync(from, to);
    } catch {
      // The CLI could not have written there either, and the session must still end and resume.
    }
  }
}

import { readFile, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';

/** The checked-out branch, or the start of a detached commit. It runs no git, so it runs no repository code. */
export async function readBranch(folder: string): Promise<string | null> {
  try {
    const marker = join(folder, '.git');
    const isLink = (await stat(marker)).isFile();
    const gitFolder = isLink
      ? resolve(folder, (await readFile(marker, 'utf8')).replace('gitdir:', '').trim())
      : marker;
    const head = await readFile(join(gitFolder, 'HEAD'), 'utf8');
    // A reftable repository keeps a placeholder here, which starts with a dot.
    return /^ref: refs\/heads\/([^.].*)/.exec(head)?.[1] ?? /^[0-9a-f]{7}/.exec(head)?.[0] ?? null;
  } catch {
    return dirname(folder) === folder ? null : readBranch(dirname(folder));
  }
}

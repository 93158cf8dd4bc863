import { dirname, join, resolve } from 'node:path';
import type { Machine } from '../machines/machine.ts';

const MAX_FILE_BYTES = 8192;

/** The checked-out branch, or the start of a detached commit. It runs no git, so it runs no repository code. */
export async function readBranch(machine: Machine, folder: string): Promise<string | null> {
  const read = async (path: string) => (await machine.readFile(path, MAX_FILE_BYTES))?.toString();
  const readHead = async (folder: string): Promise<string | undefined> => {
    const marker = join(folder, '.git');
    const head = await read(join(marker, 'HEAD'));
    if (head !== undefined) return head;
    const link = await read(marker);
    if (link !== undefined) return read(resolve(folder, link.replace('gitdir:', '').trim(), 'HEAD'));
    return dirname(folder) === folder ? undefined : readHead(dirname(folder));
  };
  const head = (await readHead(folder).catch(() => undefined)) ?? '';
  // A reftable repository keeps a placeholder here, which starts with a dot.
  return /^ref: refs\/heads\/([^.].*)/.exec(head)?.[1] ?? /^[0-9a-f]{7}/.exec(head)?.[0] ?? null;
}

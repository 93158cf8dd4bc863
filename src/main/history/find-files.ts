import { closeSync, constants, openSync, readdirSync, readSync } from 'node:fs';
import { join } from 'node:path';

const MAX_SMALL_FILE_BYTES = 16 * 1024;

function isAbsent(error: unknown): boolean {
  const { code } = error as NodeJS.ErrnoException;
  return code === 'ENOENT' || code === 'ENOTDIR';
}

/**
 * The paths below `root` that may match a pattern. Unlike `fs.glob`, it tells a folder that cannot be read from
 * an empty one, and it lists each folder once with no further call for each entry.
 */
export function findFiles(root: string, pattern: string, onError: (error: unknown) => void): string[] {
  const list = (folder: string) => {
    try {
      return readdirSync(join(root, folder), { withFileTypes: true });
    } catch (error) {
      if (!isAbsent(error)) onError(error);
      return [];
    }
  };
  return pattern.split('/').reduce(
    (folders, segment, depth, { length }) => {
      const matcher = new RegExp(`^${segment.replace(/[^\w*-]/g, '\\$&').replaceAll('*', '.*')}$`, 's');
      const isLast = depth === length - 1;
      return folders.flatMap((folder) =>
        list(folder)
          .filter(
            (entry) =>
              (entry.isSymbolicLink() || (isLast ? entry.isFile() : entry.isDirectory())) &&
              matcher.test(entry.name),
          )
          .map(({ name }) => (folder ? `${folder}/${name}` : name)),
      );
    },
    [''],
  );
}

/** The start of a file, or nothing if it cannot be read. */
export function readSmallFile(path: string): string | undefined {
  let file: number | undefined;
  try {
    // Without this flag, opening a named pipe would wait for ever.
    file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const buffer = Buffer.allocUnsafe(MAX_SMALL_FILE_BYTES);
    return buffer.toString('utf8', 0, readSync(file, buffer));
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

import { type Machine, runScript } from './machine.ts';

const MAX_LISTING_BYTES = 64 * 1024 * 1024;

/** `ls` is the only POSIX tool that tells a file's size and age. It fails for a file that has just gone. */
const LIST = `[ -e "$1" ] || exit 0
cd "$1" || exit
shift
IFS=
for pattern; do for file in ./$pattern; do if [ -f "$file" ]; then printf '%s\\0' "$file"; fi; done; done |
  xargs -0 ls -lLnidtr
[ $? -lt 126 ]`;
const ENTRY = /^ *(\d+) -\S+ +\d+ +\d+ +\d+ +(\d+) (.+?) \.\/(.+)$/gm;

export interface ListedFile {
  /** Below the root. */
  path: string;
  inode: string;
  size: number;
  /** Only to the minute, and only for comparing. */
  modified: string;
}

/** The plain files below a folder that match any of some `sh` patterns, roughly oldest first. */
export async function listFiles(
  machine: Machine,
  root: string,
  patterns: readonly string[],
): Promise<ListedFile[]> {
  // The user's own `ls` may print another format.
  const env = { PATH: `/usr/bin:/bin:${machine.login.env.PATH}`, LC_ALL: 'C', TZ: 'UTC' };
  const listing = await runScript(machine, LIST, [root, ...patterns], { env, maxBytes: MAX_LISTING_BYTES });
  return [...listing.toString().matchAll(ENTRY)]
    .map(([, inode = '', size, modified = '', path = '']) => ({ path, inode, size: Number(size), modified }))
    .filter(({ path }) => !path.split('/').includes('..'));
}

import type { Vault } from './vault.ts';
import { listOf } from './versions.ts';

export interface FileStat {
  size: number;
  /** With the bits of the file's type. */
  mode: number;
  uid: number;
}

/** `stat` fails for a file that has gone, and goes on with the next. */
const STAT = `if [ "$1" = linux ]; then xargs -0 stat -c '%s %f %u %n'; else xargs -0 /usr/bin/stat -f '%z %Xp %u %N'; fi 2>/dev/null
[ $? -lt 126 ] || { echo 'fatal: The program stat is missing.' >&2; exit 1; }`;

/** A name may hold a newline, so the output is read against the names that were asked for, in their order. */
export function parseStats(output: string, keys: readonly string[]): Map<string, FileStat> {
  const stats = new Map<string, FileStat>();
  const head = /(\d+) ([0-9a-f]+) (\d+) \.\//iy;
  let at = 0;
  for (const key of keys) {
    head.lastIndex = at;
    const [, size, mode = '', uid] = head.exec(output) ?? [];
    const end = head.lastIndex + key.length + 1;
    const isWhole = end === output.length || /^\d+ [0-9a-f]+ \d+ \.\//i.test(output.slice(end, end + 50));
    if (size === undefined || !output.startsWith(`${key}\n`, head.lastIndex) || !isWhole) continue;
    stats.set(key, { size: Number(size), mode: Number.parseInt(mode, 16), uid: Number(uid) });
    at = end;
  }
  return stats;
}

export async function statFiles(vault: Vault, keys: readonly string[]): Promise<Map<string, FileStat>> {
  if (keys.length === 0) return new Map();
  const input = listOf(keys.map((key) => `./${key}`));
  return parseStats((await vault.script(STAT, [vault.machine.platform], { input })).toString('latin1'), keys);
}

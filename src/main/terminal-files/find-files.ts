import { readlink, stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import { resolve } from 'node:path';
import { type Machine, runScript } from '../machines/machine.ts';

const LOOK_LIMIT_MS = 3000;
const TEST_FILES = 'for path; do if [ -f "$path" ]; then printf y; else printf n; fi; done';

/** Where a process of this machine is now, which for a shell follows `cd`. */
export async function currentFolder(machine: Machine, pid: number | null): Promise<string | undefined> {
  if (machine.host !== null || pid === null) return undefined;
  if (machine.platform === 'linux') return readlink(`/proc/${pid}/cwd`).catch(() => undefined);
  const lsof = ['/usr/sbin/lsof', '-a', '-p', String(pid), '-d', 'cwd', '-Fn'];
  const { stdout } = await machine.run(lsof, { timeoutMs: LOOK_LIMIT_MS });
  return /^n(\/.*)$/m.exec(stdout.toString())?.[1];
}

function pathOfAddress(machine: Machine, address: string): string[] {
  try {
    const { host, pathname } = new URL(address);
    // A host's name for itself is not known here.
    const isOwn = machine.host !== null || ['', hostname().toLowerCase()].includes(host);
    return isOwn && !pathname.includes('%00') ? [decodeURIComponent(pathname)] : [];
  } catch {
    return [];
  }
}

/** What a printed path may stand for, likeliest first. */
function meaningsOf(machine: Machine, printed: string, folders: readonly string[]): string[] {
  if (printed.startsWith('file://')) return pathOfAddress(machine, printed);
  if (printed.startsWith('~/')) return [resolve(machine.home, `.${printed.slice(1)}`)];
  // A diff puts a/ or b/ before a path, and a prompt puts @.
  const spellings = [printed, printed.replace(/^([ab]\/|@)/, '')];
  return spellings.flatMap((path) => folders.map((folder) => resolve(folder, path)));
}

/** A host is asked once for all of them, and here no process is started. */
async function regularFiles(machine: Machine, paths: string[]): Promise<string[]> {
  if (machine.host === null) {
    const found = await Promise.all(paths.map((path) => stat(path).catch(() => undefined)));
    return paths.filter((_, index) => found[index]?.isFile());
  }
  const answers = String(await runScript(machine, TEST_FILES, paths, { timeoutMs: LOOK_LIMIT_MS }));
  return paths.filter((_, index) => answers[index] === 'y');
}

/** For each printed path, the absolute path of the regular file that it means, or null. */
export async function findFiles(
  machine: Machine,
  printed: readonly string[],
  folders: readonly string[],
): Promise<(string | null)[]> {
  const meanings = printed.map((path) => meaningsOf(machine, path, folders));
  const files = await regularFiles(machine, [...new Set(meanings.flat())]);
  return meanings.map((paths) => paths.find((path) => files.includes(path)) ?? null);
}

import { realpathSync, statSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, join, relative, sep } from 'node:path';
import { ReinsError } from '../../shared/errors.ts';
import type { Project } from '../../shared/model.ts';

const MAX_COMPLETIONS = 50;

function expandHome(path: string): string {
  return path === '~' || path.startsWith(`~${sep}`) ? homedir() + path.slice(1) : path;
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** The real path of an existing folder. */
export function realFolder(path: string): string {
  const expanded = expandHome(path);
  if (!isAbsolute(expanded)) throw new ReinsError('invalid', `"${path}" is not a full path.`);
  let real: string;
  try {
    real = realpathSync.native(expanded);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const why = code === 'ENOENT' || code === 'ENOTDIR' ? 'does not exist' : `cannot be opened (${code})`;
    throw new ReinsError('not-found', `The folder ${path} ${why}.`);
  }
  if (!statSync(real).isDirectory()) throw new ReinsError('refused', `${path} is a file, not a folder.`);
  return real;
}

/** The real path of a working folder, which must lie in the project once every link is followed. */
export function confine(project: Project, cwd: string): string {
  const path = isAbsolute(cwd) ? cwd : join(project.path, cwd);
  const real = realFolder(path);
  if (isInside(project.path, real)) return real;
  const where = real === path ? `${path} is` : `${path} leads to ${real}, which is`;
  throw new ReinsError('refused', `${where} outside the project "${project.name}" (${project.path}).`);
}

/** Folders whose path starts with what was typed, spelled as it was typed. */
export async function completeFolder(typed: string): Promise<string[]> {
  const start = typed === '' || typed === '~' ? `~${sep}` : typed;
  const parent = start.slice(0, start.lastIndexOf(sep) + 1);
  const prefix = start.slice(parent.length).toLowerCase();
  const folder = expandHome(parent);
  if (!isAbsolute(folder)) return [];

  // A half-typed path is often not there yet, which is no error.
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const found: string[] = [];
  for (const entry of entries.sort((a, b) => a.name.localeCompare(b.name))) {
    if (found.length === MAX_COMPLETIONS) break;
    if (!entry.name.toLowerCase().startsWith(prefix) || (prefix === '' && entry.name.startsWith('.')))
      continue;
    const target = entry.isSymbolicLink() ? await stat(join(folder, entry.name)).catch(() => entry) : entry;
    if (target.isDirectory()) found.push(parent + entry.name);
  }
  return found;
}

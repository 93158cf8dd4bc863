import { isAbsolute, join, relative, sep } from 'node:path';
import { formatAddress } from '../../shared/address.ts';
import { ReinsError } from '../../shared/errors.ts';
import type { Project } from '../../shared/model.ts';
import { type Machine, onHost } from '../machines/machine.ts';
import { placeInMainCheckout } from './linked-worktree.ts';

const MAX_COMPLETIONS = 50;

/** On a host, a relative path starts at the home, as it does for scp. */
function expandHome({ home, host }: Machine, path: string): string {
  if (path === '~' || path.startsWith(`~${sep}`)) return home + path.slice(1);
  return host === null || isAbsolute(path) ? path : home + sep + path;
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** The real path of an existing folder. */
export async function realFolder(machine: Machine, path: string): Promise<string> {
  const expanded = expandHome(machine, path);
  if (!isAbsolute(expanded)) throw new ReinsError('invalid', `"${path}" is not a full path.`);
  const real = await machine.resolve(expanded);
  if (!real) throw new ReinsError('not-found', `The folder ${path} does not exist${onHost(machine)}.`);
  if (!real.isFolder) throw new ReinsError('refused', `${path}${onHost(machine)} is a file, not a folder.`);
  return real.path;
}

/** The real path of a working folder, which must lie in the project or a worktree of it once every link is followed. */
export async function confine(
  machine: Machine,
  project: Project,
  cwd: string,
  worktrees: string[] = [],
): Promise<string> {
  const path = isAbsolute(cwd) ? cwd : join(project.path, cwd);
  const real = await realFolder(machine, path);
  if ([project.path, ...worktrees].some((folder) => isInside(folder, real))) return real;
  const twin = await placeInMainCheckout(machine, real);
  if (twin !== undefined && isInside(project.path, twin)) return real;
  const where = real === path ? `${path} is` : `${path} leads to ${real}, which is`;
  throw new ReinsError(
    'refused',
    `${where} outside the project "${project.name}" (${formatAddress(project)}).`,
  );
}

/** Folders whose path starts with what was typed, spelled as it was typed. */
export async function completeFolder(machine: Machine, typed: string): Promise<string[]> {
  const start = typed === '' || typed === '~' ? `~${sep}` : typed;
  const parent = start.slice(0, start.lastIndexOf(sep) + 1);
  const prefix = start.slice(parent.length).toLowerCase();
  const folder = expandHome(machine, parent);
  if (!isAbsolute(folder)) return [];
  return (await machine.listFolders(folder))
    .filter((name) => name.toLowerCase().startsWith(prefix) && (prefix !== '' || !name.startsWith('.')))
    .sort((a, b) => a.localeCompare(b))
    .slice(0, MAX_COMPLETIONS)
    .map((name) => parent + name);
}

import { join } from 'node:path';
import { MAX_MEMORY_BYTES } from '../../shared/assistant.ts';
import type { Project } from '../../shared/model.ts';
import { tryGit } from '../git/git.ts';
import type { Machine } from '../machines/machine.ts';
import { readBranch } from '../projects/git-branch.ts';
import type { Session } from '../sessions/session.ts';
import { currentFolder } from '../terminal-files/find-files.ts';

const MAX_FILE_BYTES = 1024 * 1024;
const STATUS_LIMIT_MS = 3000;

export const memoryPath = (folder: string) => join(folder, 'memory.md');

/** All of the file, which someone may have made too long by hand. */
export async function readMemory(local: Machine, folder: string): Promise<string> {
  return new TextDecoder()
    .decode(await local.readFile(memoryPath(folder), MAX_FILE_BYTES))
    .replaceAll('\r\n', '\n');
}

async function describeTree(machine: Machine, folder: string): Promise<string | undefined> {
  const status = await tryGit(machine, folder, ['status', '--porcelain'], {
    timeoutMs: STATUS_LIMIT_MS,
  }).catch(() => undefined);
  if (status?.code !== 0) return undefined;
  return status.stdout.length > 0 ? 'yes' : 'none';
}

/** Where the user is. What cannot be found out is left out. */
export async function describePlace(
  machine: Machine,
  project: Project,
  pane: Session | undefined,
): Promise<string> {
  const folder = (pane && ((await currentFolder(machine, pane.view.pid)) ?? pane.record.cwd)) ?? project.path;
  const [branch, changes] = await Promise.all([readBranch(machine, folder), describeTree(machine, folder)]);
  const facts = {
    Project: `${project.name}, in ${project.path}`,
    Machine: project.host && `${project.host}, over SSH`,
    System: machine.platform,
    Shell: machine.login.env.SHELL,
    'Folder of the active pane': folder,
    Branch: branch,
    'Uncommitted changes': changes,
  };
  return Object.entries(facts)
    .flatMap(([name, value]) => (value ? `${name}: ${value}` : []))
    .join('\n');
}

export function contextOf(place: string, memory: string): string {
  const notes = new TextDecoder()
    .decode(Buffer.from(memory).subarray(0, MAX_MEMORY_BYTES), { stream: true })
    .trim();
  return `<context>\n${place}${notes && `\n\nThe user's notes on the project:\n${notes}`}\n</context>`;
}

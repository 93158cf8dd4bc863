import { join } from 'node:path';
import type { HarnessRegistration } from '@reins/harness-sdk';
import type { Installed } from '../catalog/installations.ts';
import { listFiles } from '../machines/list-files.ts';
import type { FindSaved } from './choose-conversation.ts';
import { locateCliFolder } from './plan.ts';

/** Looks where the CLI will, given the machine, environment and folder that it is about to get. */
export async function transcriptFiles(
  { transcript }: HarnessRegistration,
  { machine, env }: Installed,
  cwd: string,
  id: string,
): Promise<string[]> {
  if (!transcript?.pattern) return [];
  const root = locateCliFolder(transcript.root, env, cwd);
  const found = await listFiles(machine, root, [transcript.pattern(id)]);
  return found.map(({ path }) => join(root, path)).sort();
}

export function savedConversations(
  harness: HarnessRegistration,
  installed: Installed,
  cwd: string,
): FindSaved {
  return async (id, isPrefix = false) => {
    const paths = await transcriptFiles(harness, installed, cwd, isPrefix ? `${id}*` : id);
    const idIn = (path: string) => /^[\w-]+/.exec(path.slice(path.lastIndexOf(id)))?.[0] ?? id;
    return [...new Set(paths.map((path) => (isPrefix ? idIn(path) : id)))];
  };
}

import { glob } from 'node:fs/promises';
import { join } from 'node:path';
import type { HarnessRegistration } from '@reins/harness-sdk';
import type { Env } from '../system/session-env.ts';
import type { FindSaved } from './choose-conversation.ts';
import { locateCliFolder } from './plan.ts';

/** Looks where the CLI will, given the environment and folder that it is about to get. */
export async function transcriptFiles(
  { transcript }: HarnessRegistration,
  env: Env,
  cwd: string,
  id: string,
): Promise<string[]> {
  if (!transcript?.pattern) return [];
  const root = locateCliFolder(transcript.root, env, cwd);
  return (await Array.fromAsync(glob(transcript.pattern(id), { cwd: root })))
    .sort()
    .map((path) => join(root, path));
}

export function savedConversations(harness: HarnessRegistration, env: Env, cwd: string): FindSaved {
  return async (id, isPrefix = false) => {
    const paths = await transcriptFiles(harness, env, cwd, isPrefix ? `${id}*` : id);
    const idIn = (path: string) => /^[\w-]+/.exec(path.slice(path.lastIndexOf(id)))?.[0] ?? id;
    return [...new Set(paths.map((path) => (isPrefix ? idIn(path) : id)))];
  };
}

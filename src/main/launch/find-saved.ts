import { glob } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { HarnessRegistration } from '@reins/harness-sdk';
import type { Env } from '../system/session-env.ts';
import type { FindSaved } from './choose-conversation.ts';

/** Looks for transcripts where the CLI will, given the environment and folder that it is about to get. */
export function savedConversations({ transcript }: HarnessRegistration, env: Env, cwd: string): FindSaved {
  return async (id, isPrefix = false) => {
    if (!transcript) return [];
    const root = resolve(
      cwd,
      env[transcript.root.env] || join(env.HOME ?? homedir(), transcript.root.inHome),
    );
    const paths = await Array.fromAsync(glob(transcript.pattern(isPrefix ? `${id}*` : id), { cwd: root }));
    const idIn = (path: string) => /^[\w-]+/.exec(path.slice(path.lastIndexOf(id)))?.[0] ?? id;
    return [...new Set(paths.map((path) => (isPrefix ? idIn(path) : id)))];
  };
}

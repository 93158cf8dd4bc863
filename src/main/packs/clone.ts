import { dirname } from 'node:path';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import { isGitUrl } from '../../shared/git-url.ts';
import { UNATTENDED } from '../git/git.ts';
import { runProbe } from '../system/run-probe.ts';
import type { Env } from '../system/session-env.ts';

const CLONE_LIMIT_MS = 120_000;

const CLONE_ENV = {
  ...UNATTENDED,
  GIT_ALLOW_PROTOCOL: 'https:http:ssh:git:file',
  GIT_LFS_SKIP_SMUDGE: '1',
};

/** Fetches the latest commit of a repository's default branch. */
export async function clone(url: string, target: string, env: Env): Promise<void> {
  // The URL is stored and shown.
  if (!isGitUrl(url) || /^https?:\/\/[^/]*@|^\w+:\/\/[^/]*:[^/]*@/.test(url)) {
    throw new ReinsError(
      'invalid',
      "Give a git URL with no password or token. Git's credential helper is used.",
    );
  }
  const args = ['clone', '--quiet', '--depth=1', '--no-recurse-submodules', '--template=', '--', url, target];
  try {
    await runProbe(
      { file: 'git', env: { ...env, ...CLONE_ENV }, cwd: dirname(target), timeoutMs: CLONE_LIMIT_MS },
      { args, read: (_, ended) => ended || undefined },
    );
  } catch (error) {
    throw new ReinsError('refused', `Git could not clone ${url}: ${messageOf(error)}.`);
  }
}

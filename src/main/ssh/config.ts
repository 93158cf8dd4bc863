import { glob, readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { hostNameProblem } from '../../shared/address.ts';

/** Also ends a file that includes itself under ever new names. */
const MAX_FILES = 200;

/**
 * The aliases that the user's ssh config names, in its order. They are only suggestions, so a file that cannot be
 * read is passed over: `ssh` alone decides what a name means.
 */
export async function configuredHosts(home: string): Promise<string[]> {
  const folder = join(home, '.ssh');
  const hosts = new Set<string>();
  const seen = new Set<string>();

  async function read(path: string): Promise<void> {
    if (seen.has(path) || seen.size === MAX_FILES) return;
    seen.add(path);
    const text = await readFile(path, 'utf8').catch(() => '');
    for (const [, keyword = '', rest = ''] of text.matchAll(/^\s*(host|include)[ \t=]+(.*)/gim)) {
      for (const [word, , quoted] of rest.matchAll(/(["'])(.*?)\1|\S+/g)) {
        if (word.startsWith('#')) break;
        const value = quoted ?? word;
        if (keyword.toLowerCase() === 'host') hosts.add(value);
        else {
          const pattern = value.startsWith('~/') ? join(home, value.slice(2)) : resolve(folder, value);
          for (const included of (await Array.fromAsync(glob(pattern))).sort()) await read(included);
        }
      }
    }
  }

  await read(join(folder, 'config'));
  // This drops patterns too.
  return [...hosts].filter((host) => hostNameProblem(host) === null);
}

import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { JsonObject } from '@reins/harness-sdk';
import { mergeIntoJson } from './merge-json.ts';

const PRIVATE_FOLDER = { recursive: true, mode: 0o700 };

/** What must be on disk before a launch starts, each by its full path. */
export interface Staging {
  files: Record<string, string>;
  links: Record<string, string>;
  overlays: Record<string, { source: string; merge: Record<string, JsonObject>; folders: readonly string[] }>;
  /** Copies of the user's JSON files with values merged in. */
  mergedFiles: Record<string, { source: string | undefined; merge: JsonObject }>;
}

function mergedCopy(path: string, added: JsonObject): string {
  return mergeIntoJson(existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : '', added, path);
}

export function stage(staging: Staging): void {
  const files = { ...staging.files };
  const links = { ...staging.links };
  for (const [path, { source, merge, folders }] of Object.entries(staging.overlays)) {
    for (const folder of ['.', ...folders]) mkdirSync(join(source, folder), PRIVATE_FOLDER);
    for (const name of readdirSync(source))
      if (!Object.hasOwn(merge, name)) links[join(path, name)] = join(source, name);
    for (const [name, added] of Object.entries(merge))
      files[join(path, name)] = mergedCopy(join(source, name), added);
  }
  for (const [path, { source, merge }] of Object.entries(staging.mergedFiles))
    files[path] = source === undefined ? JSON.stringify(merge) : mergedCopy(source, merge);
  for (const path of Object.keys({ ...files, ...links })) mkdirSync(dirname(path), PRIVATE_FOLDER);
  for (const [path, content] of Object.entries(files)) writeFileSync(path, content, { mode: 0o600 });
  for (const [path, target] of Object.entries(links)) symlinkSync(target, path);
}

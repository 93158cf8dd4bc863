import { dirname, join } from 'node:path';
import type { JsonObject } from '@reins/harness-sdk';
import { type Machine, runScript } from '../machines/machine.ts';
import { mergeIntoJson } from './merge-json.ts';

const MAX_MERGED_BYTES = 16 * 1024 * 1024;
/** Creates the folders that it is given, and lists the first. */
const OPEN_ORIGINAL = `umask 077; mkdir -p "$@" && cd "$1" || exit
for name in * .[!.]* ..?*; do if [ -e "./$name" ] || [ -L "./$name" ]; then printf '%s\\0' "$name"; fi; done`;

/** What must be on disk before a launch starts, each by its full path. */
export interface Staging {
  folders: string[];
  files: Record<string, string>;
  links: Record<string, string>;
  overlays: Record<string, { source: string; merge: Record<string, JsonObject>; folders: readonly string[] }>;
  /** Copies of the user's JSON files with values merged in. */
  mergedFiles: Record<string, { source: string | undefined; merge: JsonObject }>;
}

/** The same as plain folders, files and links, which are made in that order. */
export type Staged = Pick<Staging, 'folders' | 'files' | 'links'>;

/** Reads what the staging takes from the user's own files on that machine. */
export async function resolveStaging(staging: Staging, machine: Machine): Promise<Staged> {
  const mergedCopy = async (path: string, added: JsonObject) =>
    mergeIntoJson(new TextDecoder().decode(await machine.readFile(path, MAX_MERGED_BYTES)), added, path);
  const files = { ...staging.files };
  const links = { ...staging.links };
  for (const [path, { source, merge, folders }] of Object.entries(staging.overlays)) {
    const listing = await runScript(machine, OPEN_ORIGINAL, [
      source,
      ...folders.map((name) => join(source, name)),
    ]);
    for (const name of listing.toString().split('\0').slice(0, -1))
      if (!Object.hasOwn(merge, name)) links[join(path, name)] = join(source, name);
    for (const [name, added] of Object.entries(merge))
      files[join(path, name)] = await mergedCopy(join(source, name), added);
  }
  for (const [path, { source, merge }] of Object.entries(staging.mergedFiles))
    files[path] = source === undefined ? JSON.stringify(merge) : await mergedCopy(source, merge);
  const parents = Object.keys({ ...files, ...links }).map(dirname);
  return { folders: [...new Set([...staging.folders, ...parents])], files, links };
}

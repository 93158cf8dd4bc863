/* A key is a path below the folder, with one character for each byte, so that any name survives. */

/** What a path holds. Null is nothing. */
export type Version = { oid: string; mode: number | 'link' } | null;

/** What git's tree cannot say. It is stored as the message of the checkpoint's commit. */
export interface Notes {
  /** The permissions that most plain files have, and most programs. */
  usual: [plain: number, program: number];
  modes: [key: string, mode: number][];
  /** Too large or unreadable. The tree lacks them, or has an older content. */
  leftOut: string[];
}

export interface Checkpoint {
  id: string;
  notes: Notes;
}

export interface Change {
  key: string;
  /** Differs from `key` after a rename. */
  oldKey: string;
  before: Version;
  after: Version;
  /** Null for a binary file, and where lines were not counted. */
  lines: { added: number; removed: number } | null;
}

export const pathOf = (key: string) => Buffer.from(key, 'latin1').toString();
export const keysIn = (output: Buffer) => output.toString('latin1').split('\0').slice(0, -1);
export const listOf = (keys: Iterable<string>) =>
  Buffer.from(Array.from(keys, (key) => `${key}\0`).join(''), 'latin1');

export const isSame = (a: Version, b: Version) => a?.oid === b?.oid && a?.mode === b?.mode;
export const isProgram = (mode: number) => (mode & 0o100) !== 0;
export const usualMode = ({ usual }: Pick<Notes, 'usual'>, program: boolean) => usual[program ? 1 : 0];

export function ancestorsOf(key: string): string[] {
  return [...key.matchAll(/\//g)].map(({ index }) => key.slice(0, index));
}

/** Reads git's mode and id of a path in a checkpoint. */
export function versionReader({ notes }: Checkpoint): (key: string, gitMode: string, oid: string) => Version {
  const modes = new Map(notes.modes);
  return (key, gitMode, oid) => {
    if (gitMode === '000000') return null;
    return {
      oid,
      mode: gitMode === '120000' ? 'link' : (modes.get(key) ?? usualMode(notes, gitMode === '100755')),
    };
  };
}

/** A line for `update-index --index-info`. */
export function indexEntry(key: string, version: Version): string {
  if (!version) return `0 ${'0'.repeat(40)}\t${key}`;
  const { mode, oid } = version;
  return `${mode === 'link' ? '120000' : isProgram(mode) ? '100755' : '100644'} ${oid}\t${key}`;
}

/** Sorted, so that equal files give the same commit. A null mode is a path that is not a plain file now. */
export function withModes(notes: Notes, changed: Iterable<readonly [string, number | null]>): Notes {
  const modes = new Map(notes.modes);
  for (const [key, mode] of changed) {
    if (mode === null || mode === usualMode(notes, isProgram(mode))) modes.delete(key);
    else modes.set(key, mode);
  }
  return { ...notes, modes: [...modes].sort(([a], [b]) => (a < b ? -1 : 1)) };
}

/** The keys that cannot be made while `obstacles` stay: a file and a folder cannot have one name. */
export function collisions(keys: Iterable<string>, obstacles: readonly string[]): Set<string> {
  const files = new Set(obstacles);
  const folders = new Set(obstacles.flatMap(ancestorsOf));
  return new Set(
    [...keys].filter(
      (key) => files.has(key) || folders.has(key) || ancestorsOf(key).some((above) => files.has(above)),
    ),
  );
}

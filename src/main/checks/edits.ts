import { hash } from 'node:crypto';
import { NOT_IGNORED } from '../checkpoints/camera.ts';
import type { Folder } from '../checkpoints/folder.ts';
import { type Change, pathOf } from '../checkpoints/versions.ts';

/** Prints a letter and a name for each known file that may differ, an empty entry, the new files, another, and their times. */
const GLANCE = `list=$GIT_INDEX_FILE.edits.$$
git ls-files -z --others ${NOT_IGNORED} >"$list.new" &
git diff-index -z --name-status "$2" >"$list" && wait $! && printf '\\0' | cat "$list" - "$list.new" && printf '\\0' && listed=yes
if [ "$3" = linux ]; then set -- stat -c '%s %y %z'; else set -- /usr/bin/stat -f '%z %Fm %Fc'; fi
cat "$list" "$list.new" | xargs -0 "$@" -- 2>/dev/null
rm -f "$list" "$list.new"; [ "$listed" ]`;

interface Edit {
  /** Null for a new file. */
  oldPath: string | null;
  isFile: boolean;
}

/** What a turn has done to its folder. */
export interface Edits {
  byPath: ReadonlyMap<string, Edit>;
  /** Differs whenever the files may. */
  fingerprint: string;
  /** With their versions, which takes a checkpoint. */
  exactly(): Promise<Change[]>;
}

async function fromCheckpoints(folder: Folder, start: string, end: string | null): Promise<Edits> {
  const { id: fingerprint } = await folder.now();
  const changes = await folder.describe(start, end ?? fingerprint);
  const byPath = new Map<string, Edit>();
  for (const { key, oldKey, before, after } of changes)
    byPath.set(pathOf(key), { oldPath: before && pathOf(oldKey), isFile: typeof after?.mode === 'number' });
  return { byPath, fingerprint, exactly: async () => changes };
}

/** The agent waits for this, so where one look at the folder says enough, no checkpoint is taken. */
export async function editsOf(folder: Folder, start: string, end: string | null): Promise<Edits> {
  if (end !== null) return fromCheckpoints(folder, start, end);
  const { vault } = folder;
  const [[{ notes }], output] = await Promise.all([
    vault.open([start]),
    vault.script(GLANCE, [vault.name, start, vault.machine.platform]),
  ]);
  const entries = output.toString().split('\0');
  const untracked = entries.splice(entries.indexOf('')).slice(1, -2);
  const byPath = new Map<string, Edit>(untracked.map((path) => [path, { oldPath: null, isFile: true }]));
  for (const [at, path] of entries.entries())
    if (at % 2 === 1)
      byPath.set(path, { oldPath: entries[at - 1] === 'A' ? null : path, isFile: entries[at - 1] !== 'D' });
  for (const key of notes.leftOut) byPath.delete(pathOf(key));

  const edits = [...byPath.values()];
  const mayBeRenamed = edits.some(({ isFile }) => !isFile) && edits.some(({ oldPath }) => oldPath === null);
  if (mayBeRenamed || untracked.some((path) => path.endsWith('/')))
    return fromCheckpoints(folder, start, null);
  const exactly = async () => folder.describe(start, (await folder.now()).id);
  return { byPath, fingerprint: hash('sha1', output), exactly };
}

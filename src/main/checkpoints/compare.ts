import type { Vault } from './vault.ts';
import { type Change, type Checkpoint, isSame, keysIn, versionReader } from './versions.ts';

type Pair = readonly [from: Checkpoint, to: Checkpoint];

/** Reads `--raw` entries from `start` on, and gives them with the place where they end. */
function readRaw(tokens: readonly string[], start: number, [from, to]: Pair): [Change[], number] {
  const [older, newer] = [versionReader(from), versionReader(to)];
  const changes: Change[] = [];
  let at = start;
  while (tokens[at]?.startsWith(':')) {
    const [oldMode = '', newMode = '', oldOid = '', newOid = '', status] = (tokens[at++] ?? '')
      .slice(1)
      .split(' ');
    const oldKey = tokens[at++] ?? '';
    const key = status?.startsWith('R') ? (tokens[at++] ?? '') : oldKey;
    changes.push({
      key,
      oldKey,
      before: older(oldKey, oldMode, oldOid),
      after: newer(key, newMode, newOid),
      lines: null,
    });
  }
  return [changes, at];
}

/** Git sees no change where only the permissions differ. */
async function withPermissions(vault: Vault, [from, to]: Pair, changes: Change[]): Promise<Change[]> {
  const [older, newer] = [new Map(from.notes.modes), new Map(to.notes.modes)];
  const seen = new Set(changes.flatMap(({ key, oldKey }) => [key, oldKey]));
  const differing = [...older.keys(), ...newer.keys()].filter((key) => older.get(key) !== newer.get(key));
  const suspects = new Set(differing.filter((key) => !seen.has(key)));
  const hasSameUsual = from.notes.usual.join() === to.notes.usual.join();
  if (hasSameUsual && suspects.size === 0) return changes;
  const [before, after] = [versionReader(from), versionReader(to)];
  const more = keysIn(await vault.git(['ls-tree', '-r', '-z', to.id])).flatMap((entry) => {
    const [mode, oid, key] = [entry.slice(0, 6), entry.slice(12, 52), entry.slice(53)];
    if (hasSameUsual ? !suspects.has(key) : seen.has(key)) return [];
    const change = { key, oldKey: key, before: before(key, mode, oid), after: after(key, mode, oid) };
    return isSame(change.before, change.after) ? [] : { ...change, lines: { added: 0, removed: 0 } };
  });
  return [...changes, ...more].sort((a, b) => (a.key < b.key ? -1 : 1));
}

/** For showing: with renames, and counts of lines. */
export async function describeChanges(vault: Vault, ...pair: Pair): Promise<Change[]> {
  const [from, to] = pair;
  if (from.id === to.id) return [];
  const tokens = keysIn(
    await vault.git(['diff-tree', '-r', '-z', '-M', '--raw', '--numstat', from.id, to.id]),
  );
  let [changes, at] = readRaw(tokens, 0, pair);
  for (const change of changes) {
    const [added, removed] = (tokens[at] ?? '').split('\t', 2);
    at += change.key === change.oldKey ? 1 : 3;
    if (added !== '-') change.lines = { added: Number(added), removed: Number(removed) };
  }
  return withPermissions(vault, pair, changes);
}

/** What differs within each pair of checkpoints, path by path, in one call of git. */
export async function compareEach(
  vault: Vault,
  ids: readonly (readonly [string, string])[],
): Promise<Change[][]> {
  if (ids.every(([from, to]) => from === to)) return ids.map(() => []);
  const checkpoints = await vault.open(ids.flat());
  // Git takes a line's second commit as the parent of its first.
  const input = ids.map(([from, to]) => `${to} ${from}\n`).join('');
  const tokens = keysIn(await vault.git(['diff-tree', '-r', '-z', '--stdin', '--always'], { input }));
  const all: Change[][] = [];
  for (let at = 0; all.length < ids.length;) {
    const pair = checkpoints.slice(2 * all.length, 2 * all.length + 2) as unknown as Pair;
    const [changes, end] = readRaw(tokens, at + 1, pair);
    all.push(await withPermissions(vault, pair, changes));
    at = end;
  }
  return all;
}

export async function compare(vault: Vault, from: string, to: string): Promise<Change[]> {
  return (await compareEach(vault, [[from, to]])).flat();
}

import { hash } from 'node:crypto';
import { linesOf } from '../../shared/changes.ts';
import type { Block } from '../../shared/changes-api.ts';
import type { Vault } from './vault.ts';
import type { Change } from './versions.ts';

/** Blocks with no more lines than this between them would share their context, and so make one hunk. */
const MAX_GAP = 6;
/** As far as git looks. */
const BINARY_PROBE_BYTES = 8000;

/** Both sides of a file. A line has one character for each byte, so that any encoding survives a revert. */
export interface Sides {
  before: Buffer;
  after: Buffer;
  isBinary: boolean;
  hunks: { id: string; blocks: Block[] }[];
}

const byteLines = (content: Buffer) => linesOf(content.toString('latin1'));

/** Reads a diff with no context. An empty run is numbered by the line before it. */
function blocksIn(diff: string): Block[] {
  const range = (start = '', count = '1') => {
    const first = Number(start) - (count === '0' ? 0 : 1);
    return [first, first + Number(count)] as const;
  };
  return [...diff.matchAll(/\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)].map(([, ...numbers]) => {
    const [oldStart, oldEnd] = range(numbers[0], numbers[1]);
    const [newStart, newEnd] = range(numbers[2], numbers[3]);
    return { oldStart, oldEnd, newStart, newEnd };
  });
}

export async function readSides(vault: Vault, change: Pick<Change, 'before' | 'after'>): Promise<Sides> {
  const oids = change.before && change.after && [change.before.oid, change.after.oid];
  const [before, after, diff] = await Promise.all([
    vault.content(change.before),
    vault.content(change.after),
    oids && vault.git(['diff', '--unified=0', '--no-ext-diff', '--no-color', ...oids]),
  ]);
  const isBinary = [before, after].some((content) => content.subarray(0, BINARY_PROBE_BYTES).includes(0));
  if (isBinary || before.equals(after)) return { before, after, isBinary, hunks: [] };

  const [older, newer] = [byteLines(before), byteLines(after)];
  const blocks = diff
    ? blocksIn(diff.toString('latin1'))
    : [{ oldStart: 0, oldEnd: older.length, newStart: 0, newEnd: newer.length }];
  const groups: Block[][] = [];
  for (const [at, block] of blocks.entries()) {
    if (block.oldStart - (blocks[at - 1]?.oldEnd ?? -Infinity) > MAX_GAP) groups.push([]);
    groups.at(-1)?.push(block);
  }
  // The id leaves out the new line numbers, which change when another hunk is reverted.
  const idOf = (group: Block[]) =>
    hash(
      'sha1',
      group
        .map(({ oldStart, oldEnd, newStart, newEnd }) =>
          [oldStart, older.slice(oldStart, oldEnd).join(''), newer.slice(newStart, newEnd).join('')].join(
            '\0',
          ),
        )
        .join('\0'),
    ).slice(0, 16);
  return { before, after, isBinary, hunks: groups.map((group) => ({ id: idOf(group), blocks: group })) };
}

export function withoutHunk({ before, after }: Sides, blocks: readonly Block[]): Buffer {
  const [older, newer] = [byteLines(before), byteLines(after)];
  const [first, last] = [blocks[0], blocks.at(-1)];
  if (!first || !last) return after;
  const lines = [
    newer.slice(0, first.newStart),
    older.slice(first.oldStart, last.oldEnd),
    newer.slice(last.newEnd),
  ];
  return Buffer.from(lines.flat().join(''), 'latin1');
}

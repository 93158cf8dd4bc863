import { constants, mkdir, open, readFile, rm, stat, truncate } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { HistoryAdapter } from '@reins/harness-sdk';
import writeFileAtomic from 'write-file-atomic';
import { type ListedFile, listFiles } from '../machines/list-files.ts';
import { type Machine, runScript } from '../machines/machine.ts';
import { newId } from '../system/tokens.ts';

/** Typing shares the connection, and waits behind at most this much. */
const BATCH_BYTES = 2 * 1024 * 1024;
const BATCH_FILES = 200;
const BATCH_LIMIT_MS = 120_000;
/** This much of what is here already comes again, to tell a file that grew from one that was written anew. */
const OVERLAP_BYTES = 1024;
const BLOCK_BYTES = 256 * 1024;
/** A database changes in place, and a listing shows no second change within one minute. */
const SETTLE_MS = 61_000;

const READ_RANGES = `cd "$1" || exit; mark=$2; shift 2
while [ $# -gt 0 ]; do
  [ "$2" -eq 0 ] || tail -c +$(($1 + 1)) "./$3" | head -c "$2"
  printf %s "$mark"; shift 3
done`;
/** Some builds of BusyBox have no `cksum`. */
const SUM_BLOCKS = `sum=$(command -v cksum || echo md5sum); block=0
while [ $block -lt "$2" ]; do
  dd if="$1" bs=${BLOCK_BYTES} skip=$block count=1 2>/dev/null | "$sum" || exit
  block=$((block + 1))
done`;

interface Copied extends ListedFile {
  /** For a database: its blocks' checksums, when it was first listed like this, and when it was last compared. */
  blocks?: { sums: string[]; since: number; at: number };
}

interface Range {
  path: string;
  from: number;
  to: number;
}

const isSame = (a: ListedFile | undefined, b: ListedFile) =>
  a?.inode === b.inode && a.size === b.size && a.modified === b.modified;

function patternsOf({ source, titles }: HistoryAdapter): string[] {
  const companion = (pattern: string) =>
    source.kind === 'sqlite' ? `${pattern}-wal` : (source.beside?.path(pattern) ?? []);
  return [
    ...new Set([...source.patterns, ...source.patterns.flatMap(companion), ...(titles ? [titles.path] : [])]),
  ];
}

/** One pass that brings a private copy of a CLI's transcripts on a host up to date. Only what is new travels. */
export class Mirror {
  readonly #machine: Machine;
  readonly #root: string;
  readonly #copy: string;
  #copied = new Map<string, Copied>();

  constructor(machine: Machine, root: string, copy: string) {
    this.#machine = machine;
    this.#root = root;
    this.#copy = copy;
  }

  async update(adapter: HistoryAdapter, onProgress: (doneBytes: number, totalBytes: number) => void) {
    const files = await listFiles(this.#machine, this.#root, patternsOf(adapter));
    const manifest = `${this.#copy}.json`;
    const before = await readFile(manifest, 'utf8').catch(() => '[]');
    this.#copied = new Map((JSON.parse(before) as Copied[]).map((file) => [file.path, file]));
    try {
      const present = new Set(files.map(({ path }) => path));
      for (const path of this.#copied.keys()) if (!present.has(path)) await this.#drop(path);
      if (adapter.source.kind === 'lines') await this.#append(files, onProgress);
      else for (const file of files) await this.#patch(file);
    } finally {
      const after = JSON.stringify([...this.#copied.values()]);
      if (after !== before) await writeFileAtomic(manifest, after, { mode: 0o600 });
    }
  }

  async #append(files: ListedFile[], onProgress: (doneBytes: number, totalBytes: number) => void) {
    let queue: { file: ListedFile; have: number; restarted?: boolean }[] = [];
    for (const file of files) {
      const last = this.#copied.get(file.path);
      if (isSame(last, file)) continue;
      const have = await stat(join(this.#copy, file.path)).then(
        ({ size }) => size,
        () => 0,
      );
      const hasGrown = have < file.size && (last?.inode ?? file.inode) === file.inode;
      if (!hasGrown) await this.#drop(file.path);
      queue.push({ file, have: hasGrown ? have : 0 });
    }
    const left = () => queue.reduce((total, { file, have }) => total + file.size - have, 0);
    const total = left();

    while (queue.length > 0) {
      let room = BATCH_BYTES;
      const batch = queue.slice(0, BATCH_FILES).flatMap((job) => {
        if (room === 0) return [];
        const to = Math.min(job.file.size, job.have + room);
        room -= to - job.have;
        return { job, path: job.file.path, from: Math.max(0, job.have - OVERLAP_BYTES), to };
      });
      const unfinished: typeof queue = [];
      for (const { job, path, from, to, bytes } of await this.#fetch(batch)) {
        const follows = await this.#write(path, from, bytes, job.have - from);
        if (!follows) await this.#drop(path);
        // One that shrinks or is rewritten again meanwhile is left for the next pass.
        if (!follows && !job.restarted) unfinished.push({ ...job, have: 0, restarted: true });
        if (!follows || from + bytes.length < to) continue;
        const isWhole = to === job.file.size;
        this.#copied.set(path, isWhole ? job.file : { ...job.file, modified: '' });
        if (!isWhole) unfinished.push({ ...job, have: to });
      }
      queue = [...unfinished, ...queue.slice(batch.length)];
      if (queue.length > 0) onProgress(Math.max(0, total - left()), total);
    }
  }

  async #patch(file: ListedFile): Promise<void> {
    const { path, size } = file;
    const last = this.#copied.get(path);
    const at = Date.now();
    const known = isSame(last, file) ? last?.blocks : undefined;
    if (known && known.at - known.since > SETTLE_MS) return;
    const args = [join(this.#root, path), String(Math.ceil(size / BLOCK_BYTES))];
    const printed = await runScript(this.#machine, SUM_BLOCKS, args, { timeoutMs: BATCH_LIMIT_MS });
    const sums = printed.toString().split('\n').slice(0, -1);
    const changed = sums.flatMap((sum, block) =>
      sum === last?.blocks?.sums[block]
        ? []
        : { path, from: block * BLOCK_BYTES, to: (block + 1) * BLOCK_BYTES },
    );
    await this.#write(path, 0, Buffer.alloc(0), 0);
    while (changed.length > 0)
      for (const { from, bytes } of await this.#fetch(changed.splice(0, BATCH_BYTES / BLOCK_BYTES)))
        await this.#write(path, from, bytes, 0);
    await truncate(join(this.#copy, path), size);
    // SQLite's index of the log describes the copy as it was.
    await rm(join(this.#copy, `${path.replace(/-wal$/, '')}-shm`), { force: true });
    this.#copied.set(path, { ...file, blocks: { sums, since: known?.since ?? at, at } });
  }

  async #fetch<Each extends Range>(ranges: Each[]): Promise<(Each & { bytes: Buffer })[]> {
    const mark = newId() + newId();
    const args = ranges.flatMap(({ path, from, to }) => [String(from), String(to - from), path]);
    const output = await runScript(this.#machine, READ_RANGES, [this.#root, mark, ...args], {
      timeoutMs: BATCH_LIMIT_MS,
    });
    let start = 0;
    return ranges.map((range) => {
      const end = output.indexOf(mark, start);
      const bytes = output.subarray(start, end);
      start = end + mark.length;
      return { ...range, bytes };
    });
  }

  /** Writes nothing, and gives false, unless the first `overlap` bytes are there already. */
  async #write(path: string, position: number, bytes: Buffer, overlap: number): Promise<boolean> {
    const target = join(this.#copy, path);
    await mkdir(dirname(target), { recursive: true, mode: 0o700 });
    const file = await open(target, constants.O_RDWR | constants.O_CREAT, 0o600);
    try {
      const { buffer } = await file.read(Buffer.alloc(overlap), 0, overlap, position);
      if (!buffer.equals(bytes.subarray(0, overlap))) return false;
      await file.writev([bytes.subarray(overlap)], position + overlap);
      return true;
    } finally {
      await file.close();
    }
  }

  async #drop(path: string): Promise<void> {
    this.#copied.delete(path);
    await rm(join(this.#copy, path), { force: true });
  }
}

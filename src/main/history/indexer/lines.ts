import { hash } from 'node:crypto';
import { createReadStream, readSync } from 'node:fs';
import { pipeline } from 'node:stream';
import { createZstdDecompress } from 'node:zlib';
import { isJsonObject, type JsonObject } from '@reins/harness-sdk';

/** Room for a prompt with a few images. A longer line is skipped, so that memory does not depend on the file. */
const MAX_LINE_BYTES = 12 * 1024 * 1024;
const BLOCK_BYTES = 256 * 1024;
const FINGERPRINT_BYTES = 1024;
const HEAD_BYTES = 400;
const NEWLINE = 0x0a;

export function parseRecord(line: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Turns blocks of bytes, cut anywhere, into records. A line that is damaged or too long gives `undefined`. */
export class RecordSplitter {
  /** Where the first line that has not been given out begins. */
  offset: number;
  readonly #onRecord: (record: JsonObject | undefined) => void;
  readonly #skip: RegExp | undefined;
  #pending: Buffer[] = [];
  #pendingBytes = 0;

  constructor(offset: number, onRecord: (record: JsonObject | undefined) => void, skip?: RegExp) {
    this.offset = offset;
    this.#skip = skip;
    this.#onRecord = onRecord;
  }

  /** The caller may reuse the block afterwards. */
  push(block: Buffer): void {
    let start = 0;
    for (let end = block.indexOf(NEWLINE); end >= 0; end = block.indexOf(NEWLINE, start)) {
      const line = this.#line(block.subarray(start, end));
      this.#advance(end - start + 1);
      if (line === undefined || /\S/.test(line))
        this.#onRecord(line === undefined ? line : parseRecord(line));
      start = end + 1;
    }
    if (start === block.length) return;
    this.#pendingBytes += block.length - start;
    if (this.#pendingBytes > MAX_LINE_BYTES) this.#pending = [];
    else this.#pending.push(Buffer.from(block.subarray(start)));
  }

  /** A last line with no newline counts if it is whole. Otherwise its writer may yet finish it. */
  end(): void {
    const line = this.#line(Buffer.alloc(0));
    const record = line && parseRecord(line);
    if (!record) return;
    this.#advance(0);
    this.#onRecord(record);
  }

  /** Gives an empty line for one that is skipped, and nothing for one that is too long. */
  #line(last: Buffer): string | undefined {
    if (this.#pendingBytes + last.length > MAX_LINE_BYTES) return undefined;
    const line = this.#pendingBytes > 0 ? Buffer.concat([...this.#pending, last]) : last;
    return this.#skip?.test(line.toString('latin1', 0, HEAD_BYTES)) ? '' : line.toString();
  }

  #advance(bytes: number): void {
    this.offset += this.#pendingBytes + bytes;
    this.#pending = [];
    this.#pendingBytes = 0;
  }
}

const sharedBlock = Buffer.allocUnsafe(BLOCK_BYTES);

/** Each block is good only until the next is asked for, from any file. */
export function* blocksOf(file: number, from: number, to: number): Generator<Buffer> {
  for (let position = from; position < to;) {
    const length = readSync(file, sharedBlock, 0, Math.min(BLOCK_BYTES, to - position), position);
    if (length === 0) return;
    position += length;
    yield sharedBlock.subarray(0, length);
  }
}

export const isCompressed = (path: string) => path.endsWith('.zst');

export function decompressedBlocksOf(path: string): AsyncIterable<Buffer> {
  // An error reaches the reader through the last stream.
  return pipeline(createReadStream(path), createZstdDecompress({ chunkSize: BLOCK_BYTES }), () => {});
}

/** Tells a file that has grown from one that was written anew, by both ends of the part already read. */
export function fingerprintOf(file: number, offset: number): string {
  const length = Math.min(offset, FINGERPRINT_BYTES);
  const ends = Buffer.alloc(2 * length);
  readSync(file, ends, 0, length, 0);
  readSync(file, ends, length, length, offset - length);
  return hash('sha1', ends, 'base64');
}

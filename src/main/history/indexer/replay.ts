import { createReadStream } from 'node:fs';
import type { HistoryAdapter, JsonObject } from '@reins/harness-sdk';
import { messageOf, ReinsError } from '../../../shared/errors.ts';
import type { IndexMethods, Replay, ReplayedMessage } from '../protocol.ts';
import { decompressedBlocksOf, isCompressed, RecordSplitter } from './lines.ts';
import type { SourceRow } from './queries.ts';
import { openTheirs } from './sources.ts';

type Limits = Pick<IndexMethods['replay']['params'], 'count' | 'length'>;

async function eachRecord(
  { source }: HistoryAdapter,
  { name, native }: SourceRow,
  onRecord: (record: JsonObject) => void,
): Promise<void> {
  if (source.kind === 'sqlite') {
    using theirs = openTheirs(name.slice(0, -`#${native}`.length));
    for (const sql of source.records)
      for (const row of theirs.prepare(sql).iterate({ id: native })) onRecord(row as JsonObject);
    return;
  }
  const splitter = new RecordSplitter(0, (record) => record && onRecord(record));
  for await (const block of isCompressed(name) ? decompressedBlocksOf(name) : createReadStream(name))
    splitter.push(block);
  splitter.end();
}

/** Reads one transcript afresh, for what the index leaves out: whole tool calls, and which of them got a result. */
export async function replay(adapter: HistoryAdapter, row: SourceRow, limits: Limits): Promise<Replay> {
  const messages: ReplayedMessage[] = [];
  const open = new Map<string | undefined, ReplayedMessage>();
  let memo: JsonObject = {};
  let turn = 0;
  let omitted = 0;

  function take(record: JsonObject): void {
    const entry = adapter.read(record, memo);
    memo = entry?.memo ?? memo;
    for (const { role, text, call } of entry?.messages ?? []) {
      if (text.trim() === '') continue;
      if (role === 'user') turn++;
      const message: ReplayedMessage = {
        // A slice alone would keep the whole text in memory.
        ...{ role, text: structuredClone(text.trim().slice(0, limits.length)) },
        ...{ at: entry?.at ?? null, turn, settled: call !== undefined && adapter.settles ? false : null },
      };
      if (message.settled === false) open.set(call, message);
      if (messages.push(message) <= limits.count) continue;
      messages.shift();
      omitted++;
    }
    for (const call of adapter.settles?.(record) ?? []) {
      const message = open.get(call);
      if (message) message.settled = true;
      open.delete(call);
    }
  }

  await eachRecord(adapter, row, take).catch((error) => {
    throw new ReinsError('refused', `The transcript cannot be read: ${messageOf(error)}`);
  });
  return { messages, omitted };
}

import type { Tokens } from '@reins/harness-sdk';
import { ReinsError } from '../../../shared/errors.ts';
import type {
  ConversationSummary,
  PastConversation,
  PastMessage,
  Usage,
} from '../../../shared/history-api.ts';
import { totalOf } from '../../../shared/usage.ts';
import type { ConversationName, Filters, FolderUsage } from '../protocol.ts';
import type { IndexDatabase } from './database.ts';

const MAX_FORK_DEPTH = 50;

export interface SourceRow
  extends Pick<
    ConversationSummary,
    'host' | 'cwd' | 'model' | 'updatedAt' | 'context' | 'contextLimit' | 'problem'
  > {
  id: number;
  harness: string;
  /** The file's path, and for a database also the conversation's id. */
  name: string;
  native: string;
  title: string | null;
  base: string | null;
  createdAt: number;
  messages: number;
}

export const LISTED = 'native IS NOT NULL AND parent IS NULL AND (messages > 0 OR base IS NOT NULL)';
/** Takes the first three parameters, from `filterValues`. */
export const FILTERED = `(?1 IS NULL OR harness = ?1) AND (?2 IS NULL OR host IS ?3 AND
  EXISTS (SELECT 1 FROM json_each(?2) f WHERE substr(cwd || '/', 1, length(f.value)) = f.value))`;
const SUMS = `sum(input) AS input, sum(output) AS output, sum(cacheRead) AS cacheRead,
  sum(cacheWrite) AS cacheWrite, sum(cost) AS cost`;

/** Whether a row of `spending`, joined to its source, has a cost of its own or is within a later running total. */
const PRICED = `(cost IS NOT NULL OR EXISTS (
  SELECT 1 FROM runningCosts later WHERE later.source = sources.id AND later.at >= spending.at
) OR parent IS NOT NULL AND EXISTS (
  SELECT 1 FROM sources p JOIN runningCosts later ON later.source = p.id WHERE p.native = sources.parent AND later.at >= spending.at))`;
const SPENT = 'spending JOIN sources ON sources.id = source WHERE (input IS NOT NULL OR cost IS NOT NULL)';

type Sums = (Tokens | Record<keyof Tokens, null>) & { cost: number | null };

export function filterValues({ harness, folders }: Filters): (string | null)[] {
  const paths = folders && JSON.stringify(folders.paths.map((path) => path.replace(/\/?$/, '/')));
  return [harness ?? null, paths ?? null, folders?.host ?? null];
}

function usageOf(sums: Sums): Usage {
  if (sums.input === null) return { tokens: null, cost: sums.cost };
  const { input, output, cacheRead, cacheWrite, cost } = sums;
  return { tokens: { input, output, cacheRead, cacheWrite }, cost };
}

export function conversationOf({
  harness,
  host,
  native,
  title,
  cwd,
  model,
  updatedAt,
}: SourceRow): PastConversation {
  return { harness, host, id: native, title: title ?? 'Untitled', cwd, model, updatedAt };
}

/** Where a conversation has several files, the one that was written last stands for it. */
function candidates(db: IndexDatabase, { id, harness, host }: ConversationName): SourceRow[] {
  return db.all<SourceRow>(
    `SELECT *, max(updatedAt) FROM sources
    WHERE native >= ?1 AND native < ?1 || '~' AND (?2 IS NULL OR harness = ?2) AND (?3 OR host IS ?4) AND ${LISTED}
    GROUP BY native, harness, host ORDER BY native LIMIT 2`,
    id,
    harness ?? null,
    Number(host === undefined),
    host ?? null,
  );
}

export function find(db: IndexDatabase, name: ConversationName): SourceRow {
  const [found, other] = candidates(db, name);
  if (!found) throw new ReinsError('not-found', `There is no conversation "${name.id}".`);
  if (other && (found.native !== name.id || other.native === name.id))
    throw new ReinsError(
      'invalid',
      `"${name.id}" fits several conversations. Give more of the id, the harness or the host.`,
    );
  return found;
}

/** The runs of messages that make up a conversation: those that a fork only refers to, then its own. */
function segmentsOf(db: IndexDatabase, row: SourceRow): { source: number; count: number }[] {
  const segments = [{ source: row.id, count: row.messages }];
  for (let fork = row; fork.base !== null && segments.length < MAX_FORK_DEPTH;) {
    const [base] = candidates(db, { id: fork.base, harness: fork.harness, host: fork.host });
    if (base?.native !== fork.base || segments.some(({ source }) => source === base.id)) break;
    const firstLater = db.get<{ number: number }>(
      `SELECT first + key AS number FROM chunks, json_each(messages)
      WHERE source = ? AND value ->> 'at' > ? ORDER BY first LIMIT 1`,
      base.id,
      fork.createdAt,
    );
    segments.unshift({ source: base.id, count: firstLater?.number ?? base.messages });
    fork = base;
  }
  return segments;
}

export function messageCountOf(db: IndexDatabase, row: SourceRow): number {
  return segmentsOf(db, row).reduce((total, { count }) => total + count, 0);
}

export function summarize(db: IndexDatabase, name: ConversationName): ConversationSummary {
  const row = find(db, name);
  const family = db.all<{ id: number }>(
    `WITH RECURSIVE family (id, native) AS (
      SELECT id, native FROM sources INDEXED BY sources_native WHERE native = ?1 AND harness = ?2 AND host IS ?3
      UNION SELECT s.id, s.native FROM family JOIN sources s INDEXED BY sources_parent ON s.parent = family.native AND s.harness = ?2 AND s.host IS ?3)
    SELECT id FROM family`,
    row.native,
    row.harness,
    row.host,
  );
  const sums = family.flatMap(({ id }) =>
    db.all<Sums>(`SELECT ${SUMS} FROM ${SPENT} AND source = ? GROUP BY ${PRICED}`, id),
  );
  const { context, contextLimit, problem } = row;
  return {
    ...conversationOf(row),
    ...totalOf(sums.map(usageOf)),
    ...{ messageCount: messageCountOf(db, row), context, contextLimit, problem },
  };
}

export function readMessages(
  db: IndexDatabase,
  request: ConversationName & { from: number; count: number },
): PastMessage[] {
  const messages: PastMessage[] = [];
  let passed = 0;
  for (const { source, count } of segmentsOf(db, find(db, request))) {
    const start = Math.max(0, request.from - passed);
    const end = Math.min(count, request.from + request.count - passed);
    passed += count;
    if (start >= end) continue;
    const chunks = db.all<{ first: number; messages: string }>(
      `SELECT first, messages FROM chunks WHERE source = ?1 AND first < ?3
        AND first >= (SELECT max(first) FROM chunks WHERE source = ?1 AND first <= ?2) ORDER BY first`,
      ...[source, start, end],
    );
    for (const chunk of chunks) {
      const run = JSON.parse(chunk.messages) as PastMessage[];
      messages.push(...run.slice(Math.max(0, start - chunk.first), end - chunk.first));
    }
  }
  return messages;
}

export function usageSince(db: IndexDatabase, request: Filters & { since: number }): FolderUsage[] {
  const rows = db.all<Sums & Omit<FolderUsage, keyof Usage>>(
    `SELECT date(at / 1000, 'unixepoch', 'localtime') AS day, harness, cwd, spending.model AS model, host, ${SUMS}
    FROM ${SPENT} AND at >= ?4 AND ${FILTERED}
    GROUP BY 1, 2, 3, 4, 5, ${PRICED} ORDER BY 1, 2, 3, 4`,
    ...filterValues(request),
    request.since,
  );
  return rows.map((row) => ({
    day: row.day,
    harness: row.harness,
    host: row.host,
    cwd: row.cwd,
    model: row.model,
    ...usageOf(row),
  }));
}

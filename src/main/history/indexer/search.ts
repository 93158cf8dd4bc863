import type { PastMessage, SearchResult } from '../../../shared/history-api.ts';
import { type Matcher, type Term, termMatcher, termsOf } from '../../../shared/search-text.ts';
import type { Filters, SearchRequest } from '../protocol.ts';
import { type IndexDatabase, SOURCE_IDS } from './database.ts';
import { conversationOf, FILTERED, filterValues, LISTED, messageCountOf, type SourceRow } from './queries.ts';

const SNIPPET_BEFORE = 40;
const SNIPPET_AFTER = 140;

/** The first chunk of each source that holds a term. Its words are only letters and digits, so quoting is safe. */
function chunksWith(db: IndexDatabase, { words, prefix }: Term): Map<number, number> {
  const found = db.get<{ ids: string }>(
    'SELECT json_group_array(rowid) AS ids FROM words WHERE words MATCH ?',
    `"${words.join(' ')}"${prefix ? ' *' : ''}`,
  );
  const ids = JSON.parse(found?.ids ?? '[]') as number[];
  return new Map(ids.reverse().map((id) => [id % SOURCE_IDS, id]));
}

function snippetOf(
  db: IndexDatabase,
  row: SourceRow,
  chunkId: number,
  matcher: Matcher,
): SearchResult['snippet'] {
  const chunk = db.get<{ first: number; messages: string }>(
    'SELECT first, messages FROM chunks WHERE id = ?',
    chunkId,
  );
  if (!chunk) return null;
  for (const [index, { text }] of (JSON.parse(chunk.messages) as PastMessage[]).entries()) {
    const at = matcher(text)?.start;
    if (at === undefined) continue;
    const [start, end] = [Math.max(0, at - SNIPPET_BEFORE), at + SNIPPET_AFTER];
    const before = start > 0 ? `…${text.slice(start, at).replace(/^\S*\s/, '')}` : text.slice(0, at);
    const around = `${before}${text.slice(at, end)}${end < text.length ? '…' : ''}`;
    const inherited = messageCountOf(db, row) - row.messages;
    return {
      text: around.replace(/\p{Cs}/gu, '').replace(/\s+/g, ' '),
      message: inherited + chunk.first + index,
    };
  }
  return null;
}

type Listing = [id: number, title: string][];

/** Searches come with each key that is typed, and the listing seldom changes between them. */
const listings = new WeakMap<IndexDatabase, { key: string; listing: Listing }>();

/** The conversations that pass the filters, newest first. */
function listed(db: IndexDatabase, filters: Filters): Listing {
  const values = filterValues(filters);
  const key = JSON.stringify([db.revision, values]);
  const last = listings.get(db);
  if (last?.key === key) return last.listing;
  // One row of JSON crosses from SQLite several times faster than thousands of rows do.
  const found = db.get<{ rows: string }>(
    `SELECT json_group_array(json_array(id, coalesce(title, '')) ORDER BY updatedAt DESC, id) AS rows
    FROM sources WHERE ${LISTED} AND ${FILTERED}`,
    ...values,
  );
  const listing = JSON.parse(found?.rows ?? '[]') as Listing;
  listings.set(db, { key, listing });
  return listing;
}

/** Each term may be anywhere in a conversation or its title. */
export function search(
  db: IndexDatabase,
  request: SearchRequest,
): { results: SearchResult[]; total: number } {
  const parsed = termsOf(request.text);
  if (parsed.length === 0 && request.text.trim() !== '') return { results: [], total: 0 };
  const terms = parsed
    .map((term) => ({ chunks: chunksWith(db, term), matcher: termMatcher(term) }))
    .sort((a, b) => a.chunks.size - b.chunks.size);

  const found = listed(db, request).filter(([id, title]) =>
    terms.every(({ chunks, matcher }) => chunks.has(id) || matcher(title)),
  );
  const byTitle = new Set(found.filter(([, title]) => terms.every(({ matcher }) => matcher(title))));
  const matches = [...byTitle, ...found.filter((entry) => !byTitle.has(entry))];

  const results = matches.slice(request.offset, request.offset + request.limit).map(([id]) => {
    const row = db.get<SourceRow>('SELECT * FROM sources WHERE id = ?', id) as SourceRow;
    const rarest = terms.find(({ chunks }) => chunks.has(id));
    const snippet = rarest ? snippetOf(db, row, rarest.chunks.get(id) ?? 0, rarest.matcher) : null;
    return { ...conversationOf(row), snippet };
  });
  return { results, total: matches.length };
}

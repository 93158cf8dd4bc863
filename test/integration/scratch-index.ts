import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { HARNESS_REGISTRATIONS } from '../../src/main/harness/registry.ts';
import { IndexDatabase } from '../../src/main/history/indexer/database.ts';
import { readMessages, summarize, usageSince } from '../../src/main/history/indexer/queries.ts';
import { Refresh } from '../../src/main/history/indexer/refresh.ts';
import { search } from '../../src/main/history/indexer/search.ts';
import { writeConversation } from '../support/transcripts.ts';

/** A home and an index over it, in this process. */
export function scratchIndex(roster = HARNESS_REGISTRATIONS) {
  const home = mkdtempSync(join(tmpdir(), 'reins-history-'));
  const db = new IndexDatabase(join(home, 'history.db'), 'test');
  onTestFinished(() => {
    db.close();
    rmSync(home, { recursive: true });
  });
  const roots = Object.fromEntries(
    roster.flatMap(({ id, transcript }) => (transcript ? [[id, join(home, transcript.root.inHome)]] : [])),
  );
  const find = (text, filters = {}) => search(db, { text, limit: 100, offset: 0, ...filters }).results;
  return {
    home,
    find,
    ids: (text, filters = {}) =>
      find(text, filters)
        .map(({ id }) => id)
        .sort(),
    write: (harness, id, turns, rest = {}) =>
      writeConversation(home, harness, { id, cwd: '/work/app', turns, ...rest }),
    refresh: () => new Refresh(db, null, () => {}).run(roster, roots),
    get: (id) => summarize(db, { id }),
    read: (id, from = 0, count = 1000) => readMessages(db, { id, from, count }),
    usage: () => usageSince(db, { since: 0 }),
  };
}

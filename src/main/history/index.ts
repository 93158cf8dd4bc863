import type { HISTORY_API } from '../../shared/history-api.ts';
import type { Handlers } from '../api/connection.ts';
import type { StateFeed, StateSources } from '../api/state-feed.ts';
import type { Lifecycle } from '../sessions/lifecycle.ts';
import type { DataFolder } from '../system/data-folder.ts';
import type { Log } from '../system/log.ts';

export interface HistoryParts extends StateSources {
  data: DataFolder;
  feed: StateFeed;
  lifecycle: Lifecycle;
  log: Log;
}

export function createHistory(_: HistoryParts): {
  handlers: Pick<Handlers, keyof typeof HISTORY_API>;
  close(): void;
} {
  return { handlers: {}, close() {} };
}

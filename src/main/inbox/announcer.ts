import { describeCounts, isWaiting, KINDS, summaryOf } from '../../shared/inbox.ts';
import type { InboxItem } from '../../shared/inbox-api.ts';
import type { Inbox } from './inbox.ts';

/** Long enough for an approval to take the place of its dialog, and for agents that finish together to be told as one. */
export const GATHER_MS = 500;
/** The least time from one notice to the next. */
export const REST_MS = 5000;
const MAX_GATHERED = 1000;
const MAX_SHOWN = 20;
const MAX_NAMED = 3;

interface Notice {
  title: string;
  /** Plain text from an agent. */
  body: string;
  /** What a click should lead to: the first item that waits, or else the first. */
  item: InboxItem;
  count: number;
}

export interface Announcements {
  titleOf(sessionId: string): string;
  /** Returns the function that takes the notice away. */
  show(notice: Notice): () => void;
}

/** Tells of new items that the user has not seen, a burst as one, and takes back what has been dealt with. */
export function announce(inbox: Inbox, { titleOf, show }: Announcements): void {
  const gathered = new Set<string>();
  const shown = new Set<{ ids: string[]; withdraw(): void }>();
  let restUntil = 0;
  const unread = (id: string) => {
    const item = inbox.find(id);
    return item && !item.read ? item : undefined;
  };

  function flush(): void {
    const items = [...gathered].flatMap((id) => unread(id) ?? []);
    gathered.clear();
    const item = items.find(isWaiting) ?? items[0];
    if (!item || inbox.isOnShow) return;
    restUntil = performance.now() + REST_MS;
    const withdraw = show({ ...describe(item, items, titleOf), item, count: items.length });
    shown.add({ ids: items.map(({ id }) => id), withdraw });
    tidy();
  }

  function tidy(): void {
    for (const notice of shown) {
      if (shown.size <= MAX_SHOWN && notice.ids.some(unread)) continue;
      notice.withdraw();
      shown.delete(notice);
    }
  }

  inbox.posted.on(({ id }) => {
    if (gathered.size === 0) setTimeout(flush, Math.max(GATHER_MS, restUntil - performance.now()));
    if (gathered.size < MAX_GATHERED) gathered.add(id);
  });
  inbox.changed.on(({ read }) => read && tidy());
  inbox.stale.on(tidy);
}

function describe(first: InboxItem, items: InboxItem[], titleOf: Announcements['titleOf']) {
  const heading = ({ sessionId, content }: InboxItem) =>
    `${KINDS[content.kind].label}: ${titleOf(sessionId)}`;
  if (items.length === 1) return { title: heading(first), body: summaryOf(first.content) };
  const waits = items.filter(isWaiting);
  const named = [...new Set([...waits, ...items])].slice(0, MAX_NAMED).map(heading);
  const rest = items.length - named.length;
  return {
    title: describeCounts(waits.length, items.length - waits.length),
    body: [...named, ...(rest > 0 ? [`and ${rest} more`] : [])].join('\n'),
  };
}

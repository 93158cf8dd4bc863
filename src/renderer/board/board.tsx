import { memo, useLayoutEffect, useMemo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { listItems } from '../../shared/inbox.ts';
import type { InboxItem } from '../../shared/inbox-api.ts';
import type { SessionState } from '../../shared/model.ts';
import { api } from '../host/connection.ts';
import { type Host, isInPanel, useHost, useSession } from '../host/host-store.ts';
import { useLive } from '../host/use-live.ts';
import { goToTerminal } from '../inbox/actions.ts';
import { ItemCard, Time, Whereabouts } from '../inbox/item-card.tsx';
import { OVERVIEW, useLookingAt } from '../inbox/looking.ts';
import { noticeShifts, watchSize } from '../inbox/use-steady.ts';
import { StateIcon } from '../sessions/state-icon.tsx';
import './board.css';

const COLUMNS = ['Needs you', 'Working', 'Idle', 'Ended or out of reach'] as const;
type Column = (typeof COLUMNS)[number];

const COLUMN_OF: Record<SessionState, Column> = {
  'needs-you': 'Needs you',
  error: 'Needs you',
  limited: 'Needs you',
  starting: 'Working',
  working: 'Working',
  idle: 'Idle',
  unknown: 'Idle',
  disconnected: 'Ended or out of reach',
  exited: 'Ended or out of reach',
};

const listWaiting = () => listItems(api, 'waiting');

/** In the first column the longest wait leads, so that a new one moves no other. Elsewhere the latest change does. */
function sessionsIn({ sessions, inbox: { sessionsWaiting } }: Host, column: Column): string[] {
  const waiting = new Set(sessionsWaiting);
  const order = column === 'Needs you' ? 1 : -1;
  const others = [...sessions.values()]
    .filter((each) => COLUMN_OF[each.state] === column && !waiting.has(each.id) && !isInPanel(each))
    .sort((a, b) => order * (a.since - b.since))
    .map(({ id }) => id);
  return column === 'Needs you' ? [...waiting, ...others] : others;
}

export function Board() {
  useLookingAt(OVERVIEW);
  const { value } = useLive('inbox', listWaiting);
  const items = useMemo(() => Map.groupBy(value ?? [], ({ sessionId }) => sessionId), [value]);
  return (
    <div className="board">
      {COLUMNS.map((column) => (
        <BoardColumn key={column} column={column} items={items} />
      ))}
    </div>
  );
}

function BoardColumn({ column, items }: { column: Column; items: Map<string, InboxItem[]> }) {
  const ids = useHost(useShallow((host) => sessionsIn(host, column)));
  useLayoutEffect(noticeShifts);
  return (
    <section className="board-column" aria-label={column}>
      <h3>
        {column} <small>{ids.length}</small>
      </h3>
      <ul>
        {ids.map((id) => (
          <SessionCard key={id} id={id} items={items.get(id)} />
        ))}
      </ul>
    </section>
  );
}

const SessionCard = memo(function SessionCard({ id, items }: { id: string; items: InboxItem[] | undefined }) {
  const session = useSession(id);
  const hasNews = useHost((host) => host.inbox.sessionsWithNews.includes(id));
  if (!session) return null;
  const { state, title, since, end, detail } = session;
  const words = items ? null : (end?.message ?? detail);
  return (
    <li ref={watchSize} className="board-card" data-session-id={id} data-state={state}>
      <button type="button" className="board-session" onClick={() => goToTerminal(id)}>
        <StateIcon state={state} of={id} />
        <strong className="truncate">{title}</strong>
        <span className="board-when">
          {hasNews && <span className="session-unseen" role="img" aria-label="Has unread news" />}
          {!items && <Time at={since} />}
        </span>
        <Whereabouts session={session} />
        {words && <span className="board-detail">{words}</span>}
      </button>
      {items?.map((item) => (
        <ItemCard key={item.id} item={item} />
      ))}
    </li>
  );
});

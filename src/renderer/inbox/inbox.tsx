import { ArrowLeft } from 'lucide-react';
import { type KeyboardEvent, useCallback, useEffect, useRef, useState } from 'react';
import type { InboxItem } from '../../shared/inbox-api.ts';
import { api } from '../host/connection.ts';
import { useHost, useSession } from '../host/host-store.ts';
import { useLive } from '../host/use-live.ts';
import { IS_MAC } from '../terminal/keys.ts';
import { useNarrowScreen } from '../ui/media.ts';
import { showError } from '../ui/toasts.tsx';
import { useInboxStart } from './actions.ts';
import { ItemCard, Whereabouts } from './item-card.tsx';
import { ItemList, offsetAround, scrollToRow, WINDOW } from './item-list.tsx';
import { OVERVIEW, useInFront, useLookingAt } from './looking.ts';
import './inbox.css';

const VIEWS = { open: 'Open', settled: 'Settled' } as const;
type View = keyof typeof VIEWS;

interface ViewProps {
  view: View;
  setView(view: View): void;
}

const HINTS = `↑↓ move · ${IS_MAC ? '⌘' : 'Ctrl+'}Enter approve · D deny · 1–9 choose · R reply · E dismiss · O terminal`;

export function Inbox() {
  const [view, setView] = useState<View>('open');
  const start = useInboxStart((each) => each.sessionId);
  useLookingAt(OVERVIEW);
  return <Items key={`${view} ${start}`} start={start} view={view} setView={setView} />;
}

/** The card on show changes only by the user's hand, or when its item is deleted. New rows never replace it. */
function Items({ view, setView, start }: ViewProps & { start: string | undefined }) {
  const narrow = useNarrowScreen();
  const list = useRef<HTMLDivElement>(null);
  const reader = useRef<HTMLDivElement>(null);
  const [offset, setOffset] = useState(0);
  const [chosen, setChosen] = useState<InboxItem | null>();
  /** The row to choose once it is loaded. Afterwards, where the chosen one was last seen. */
  const [place, setPlace] = useState({ index: 0, wanted: false });
  const { value: rows, error } = useLive(
    'inbox',
    useCallback(
      async () => ({ ...(await api.call('inbox.list', { view, offset, limit: WINDOW })), offset }),
      [view, offset],
    ),
  );

  const rowOf = (id: string | undefined) => rows?.items.findIndex((item) => item.id === id) ?? -1;
  const wanted = place.wanted ? rows?.items[place.index - rows.offset] : undefined;
  if (wanted) choose(wanted, place.index);
  else if (chosen === undefined && rows?.items[0]) {
    const first = rows.items.find(({ sessionId }) => sessionId === start);
    if (first || !narrow) choose(first ?? rows.items[0], rows.offset);
    else setChosen(null);
  }

  function choose(item: InboxItem, index: number): void {
    setChosen(item);
    setPlace({ index, wanted: false });
  }

  function goTo(target: number): void {
    if (!rows?.total || !list.current) return;
    const index = Math.max(0, Math.min(target, rows.total - 1));
    setPlace({ index, wanted: true });
    if (!rows.items[index - rows.offset]) setOffset(offsetAround(index));
    scrollToRow(list.current, index);
  }

  function step(by: number): void {
    const row = place.wanted ? -1 : rowOf(chosen?.id);
    // Where the chosen item has left the list, the next has taken its place.
    const left = !place.wanted && row < 0 && by > 0 ? 1 : 0;
    goTo((rows && row >= 0 ? rows.offset + row : place.index) + by - left);
  }

  function showNext(): void {
    const row = rowOf(chosen?.id);
    const next = rows?.items[row + 1] ?? rows?.items[row - 1];
    setChosen(narrow || !next ? null : next);
    list.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, target, ctrlKey, metaKey, altKey, repeat } = event;
    if (target instanceof HTMLTextAreaElement || altKey) return;
    const moves: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: 10,
      PageUp: -10,
      End: Infinity,
      Home: -Infinity,
    };
    const move = list.current?.contains(target as Node) ? moves[key] : undefined;
    const name = ctrlKey || metaKey ? key === 'Enter' && 'approve' : key.length === 1 && key.toLowerCase();
    const control = name && reader.current?.querySelector<HTMLElement>(`[data-key="${CSS.escape(name)}"]`);
    if (move) step(move);
    else if (!control) return;
    else if (control instanceof HTMLTextAreaElement) control.focus();
    else if (!repeat) control.click();
    event.preventDefault();
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: these are shortcuts to the controls inside.
    <div className="inbox" data-reading={chosen ? '' : undefined} onKeyDown={onKeyDown}>
      <div className="inbox-side">
        <Toolbar view={view} setView={setView} />
        <ItemList
          list={list}
          rows={rows}
          chosenId={chosen?.id}
          onOffset={setOffset}
          onChoose={(item, index) => {
            choose(item, index);
            list.current?.focus();
          }}
        />
        {(error || rows?.total === 0) && (
          <p className="note inbox-empty">
            {error ??
              (view === 'open'
                ? 'Nothing needs you. Questions, approvals, reports and finished turns appear here.'
                : 'What has been answered or dismissed stays here for 30 days.')}
          </p>
        )}
      </div>
      <div ref={reader} className="inbox-reader">
        {chosen && (
          <Reader
            key={chosen.id}
            first={chosen}
            onDone={showNext}
            onBack={() => setChosen(null)}
            successor={rows?.items.find(
              ({ id, sessionId }) => sessionId === chosen.sessionId && id !== chosen.id,
            )}
            onGone={setChosen}
          />
        )}
        <kbd className="inbox-hints">{HINTS}</kbd>
      </div>
    </div>
  );
}

function Toolbar({ view, setView }: ViewProps) {
  const hasNews = useHost((host) => host.inbox.news > 0);
  return (
    <div className="inbox-toolbar">
      {Object.entries(VIEWS).map(([each, label]) => (
        <button
          key={each}
          type="button"
          className="button"
          data-kind="quiet"
          aria-pressed={each === view}
          onClick={() => setView(each as View)}
        >
          {label}
        </button>
      ))}
      <span className="grow" />
      {view === 'open' && (
        <button
          type="button"
          className="button"
          data-kind="quiet"
          onClick={() => api.call(hasNews ? 'inbox.markRead' : 'inbox.dismiss', {}).catch(showError)}
        >
          {hasNews ? 'Mark all read' : 'Clear read news'}
        </button>
      )}
    </div>
  );
}

interface ReaderProps {
  /** The item as it was when it was chosen. */
  first: InboxItem;
  /** Another item of its session, for when this one is replaced. */
  successor: InboxItem | undefined;
  onGone(successor: InboxItem | null): void;
  onDone(): void;
  onBack(): void;
}

function Reader({ first, successor, onGone, onDone, onBack }: ReaderProps) {
  const { id, sessionId } = first;
  const session = useSession(sessionId);
  const { value: item = first, error } = useLive(
    'inbox',
    useCallback(() => api.call('inbox.get', { id }), [id]),
  );
  const inFront = useInFront();
  useEffect(() => {
    if (inFront) api.notify('inbox.markRead', { id });
  }, [id, inFront]);
  useEffect(() => {
    if (error) onGone(successor ?? null);
  }, [error, successor, onGone]);
  if (!session) return null;
  return (
    <>
      <header className="inbox-reader-header">
        <button
          type="button"
          className="icon-button inbox-back"
          aria-label="Back to the list"
          onClick={onBack}
        >
          <ArrowLeft aria-hidden />
        </button>
        <div className="grow">
          <h2 className="truncate">{session.title}</h2>
          <Whereabouts session={session} />
        </div>
      </header>
      <ItemCard item={item} onDone={onDone} />
    </>
  );
}

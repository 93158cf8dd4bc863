import { type RefObject, useEffect } from 'react';
import { KINDS, summaryOf } from '../../shared/inbox.ts';
import type { InboxItem } from '../../shared/inbox-api.ts';
import { useHost } from '../host/host-store.ts';
import { KindIcon, Time } from './item-card.tsx';

const ROW_HEIGHT = 58;
/** Rows are loaded in steps of this many: the step at the top of the list, the one before and two after. */
const STEP = 12;
export const WINDOW = 4 * STEP;

interface Rows {
  items: InboxItem[];
  /** The place of the first of them in the whole list. */
  offset: number;
  total: number;
}

interface Props {
  list: RefObject<HTMLDivElement | null>;
  rows: Rows | undefined;
  chosenId: string | undefined;
  onChoose(item: InboxItem, index: number): void;
  onOffset(offset: number): void;
}

export function offsetAround(index: number): number {
  return Math.max(0, Math.floor(index / STEP) - 1) * STEP;
}

export function scrollToRow(list: HTMLElement, index: number): void {
  const top = index * ROW_HEIGHT;
  list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW_HEIGHT - list.clientHeight));
}

/** Only the rows near the visible ones exist, here and in memory. */
export function ItemList({ list, rows, chosenId, onChoose, onOffset }: Props) {
  useEffect(() => list.current?.focus(), [list]);
  const { items = [], offset = 0, total = 0 } = rows ?? {};
  return (
    <div
      ref={list}
      className="inbox-list"
      role="listbox"
      tabIndex={0}
      aria-label="Items"
      aria-activedescendant={chosenId && `item-${chosenId}`}
      onScroll={({ currentTarget }) => onOffset(offsetAround(currentTarget.scrollTop / ROW_HEIGHT))}
    >
      <div style={{ height: total * ROW_HEIGHT, paddingTop: offset * ROW_HEIGHT }}>
        {items.map((item, index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the list has the keyboard.
          <div
            key={item.id}
            id={`item-${item.id}`}
            className="inbox-row"
            role="option"
            tabIndex={-1}
            style={{ height: ROW_HEIGHT }}
            aria-selected={item.id === chosenId}
            aria-posinset={offset + index + 1}
            aria-setsize={total}
            data-unread={!item.read || undefined}
            onClick={() => onChoose(item, offset + index)}
          >
            <RowContent item={item} />
          </div>
        ))}
      </div>
    </div>
  );
}

function RowContent({ item }: { item: InboxItem }) {
  const title = useHost((host) => host.sessions.get(item.sessionId)?.title);
  return (
    <>
      <KindIcon item={item} />
      <span className="inbox-row-title truncate">{title}</span>
      <Time at={item.settled?.at ?? item.createdAt} />
      <span className="inbox-row-summary truncate">
        <span className="visually-hidden">
          {item.read ? '' : 'Unread. '}
          {KINDS[item.content.kind].label}.{' '}
        </span>
        {summaryOf(item.content)}
      </span>
    </>
  );
}

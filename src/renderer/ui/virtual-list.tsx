import { useVirtualizer } from '@tanstack/react-virtual';
import { type HTMLAttributes, type ReactNode, useEffect, useRef } from 'react';

interface Props<Row> extends Omit<HTMLAttributes<HTMLDivElement>, 'children'> {
  rows: readonly Row[];
  /** A first guess. Each row is measured once it is drawn. */
  rowHeight: number;
  /** The index of a row to keep in view. */
  current?: number;
  children(row: Row, index: number): ReactNode;
}

/** Draws only the rows in view. */
export function VirtualList<Row>({ rows, rowHeight, current, children, ...rest }: Props<Row>) {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  });
  useEffect(() => {
    if (current !== undefined && current >= 0) list.scrollToIndex(current);
  }, [list, current]);
  const items = list.getVirtualItems();
  return (
    <div ref={scroller} {...rest}>
      <div style={{ height: list.getTotalSize() }}>
        <div style={{ transform: `translateY(${items[0]?.start ?? 0}px)` }}>
          {items.map(({ index }) => (
            <div key={index} ref={list.measureElement} data-index={index}>
              {children(rows[index] as Row, index)}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}

import { Check, ChevronDown, ChevronRight } from 'lucide-react';
import { type KeyboardEvent, useMemo, useState } from 'react';
import type { ChangedFile } from '../../shared/changes-api.ts';
import { visibleText } from '../../shared/inbox.ts';
import { VirtualList } from '../ui/virtual-list.tsx';
import { LineCounts } from './line-counts.tsx';
import { treeOf } from './rows.ts';

const ROW_HEIGHT = 24;

interface Props {
  files: readonly ChangedFile[];
  chosen: string | undefined;
  onChoose(key: string): void;
}

export function FileTree({ files, chosen, onChoose }: Props) {
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const rows = useMemo(() => treeOf(files, closed), [files, closed]);
  const current = rows.findIndex(({ id }) => id === chosen);

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
    event.preventDefault();
    const ahead =
      event.key === 'ArrowDown' ? rows.slice(current + 1) : rows.slice(0, Math.max(0, current)).reverse();
    const next = ahead.find(({ file }) => file);
    // The row that has the focus may scroll out of the page.
    event.currentTarget.focus();
    if (next) onChoose(next.id);
  }

  return (
    <VirtualList
      className="file-tree"
      role="group"
      aria-label="Changed files"
      tabIndex={0}
      onKeyDown={onKeyDown}
      {...{ rows, current }}
      rowHeight={ROW_HEIGHT}
    >
      {({ id, name, depth, file }) => (
        <button
          type="button"
          className="file-row"
          style={{ paddingLeft: 10 + 14 * depth }}
          aria-current={file && id === chosen}
          aria-expanded={file ? undefined : !closed.has(id)}
          data-status={file?.status}
          onClick={() => (file ? onChoose(id) : setClosed(closed.symmetricDifference(new Set([id]))))}
        >
          {file ? (
            <b title={file.status}>{file.status.charAt(0).toUpperCase()}</b>
          ) : closed.has(id) ? (
            <ChevronRight aria-hidden />
          ) : (
            <ChevronDown aria-hidden />
          )}
          <span className="truncate grow">{visibleText(name)}</span>
          {file?.kept && <Check role="img" aria-label="Kept" />}
          {file && <LineCounts lines={file.lines} />}
        </button>
      )}
    </VirtualList>
  );
}

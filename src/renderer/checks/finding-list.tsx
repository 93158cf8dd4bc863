import { Check, CircleX, Info, SendHorizontal, TriangleAlert } from 'lucide-react';
import { useMemo } from 'react';
import { sourceOf } from '../../shared/checks.ts';
import type { FixedFinding, OpenFinding } from '../../shared/checks-api.ts';
import { visibleText } from '../../shared/inbox.ts';
import type { Session } from '../../shared/model.ts';
import { worktreeAround } from '../../shared/worktree-words.ts';
import { api } from '../host/connection.ts';
import { useHost } from '../host/host-store.ts';
import { showError, showNote } from '../ui/toasts.tsx';
import { VirtualList } from '../ui/virtual-list.tsx';

const ICONS = { error: CircleX, warning: TriangleAlert, note: Info };

type Listed = OpenFinding | FixedFinding;

interface Props {
  session: Session;
  findings: readonly Listed[];
  canSend: boolean;
}

export function sendFindings(id: string, only?: string[]): void {
  api.call('checks.send', { id, only }).then((delivery) => {
    if (delivery.outcome !== 'delivered') showNote(`The prompt is ${delivery.outcome}. ${delivery.reason}`);
  }, showError);
}

const clock = (at: number) => new Date(at).toLocaleTimeString(undefined, { timeStyle: 'short' });

function openInEditor(session: Session, { path, line, column }: Listed): void {
  const { projects, worktrees } = useHost.getState();
  const root = (worktreeAround(worktrees, session) ?? projects.find(({ id }) => id === session.projectId))
    ?.path;
  const place = {
    path: path?.startsWith('/') ? path : `${root}/${path}`,
    line: line ?? undefined,
    column: column ?? undefined,
  };
  api.call('terminal.openFile', { id: session.id, ...place }).catch(showError);
}

export function FindingList({ session, findings, canSend }: Props) {
  const rows = useMemo(
    () =>
      [...Map.groupBy(findings, ({ path }) => path)].flatMap(([file, own]) => [
        { file, count: own.length },
        ...own,
      ]),
    [findings],
  );
  return (
    <VirtualList
      className="findings"
      role="group"
      aria-label="Findings"
      tabIndex={0}
      rows={rows}
      rowHeight={46}
    >
      {(row) =>
        'file' in row ? (
          <h3>
            <span className="truncate">{visibleText(row.file ?? 'The whole project')}</span>
            <small>{row.count}</small>
          </h3>
        ) : (
          <Row session={session} finding={row} canSend={canSend} />
        )
      }
    </VirtualList>
  );
}

function Row({ session, finding, canSend }: Omit<Props, 'findings'> & { finding: Listed }) {
  const { id, severity, message, path, line, caughtAt, told } = finding;
  const isFixed = 'fixedAt' in finding;
  const Icon = isFixed ? Check : ICONS[severity];
  const story = isFixed
    ? `caught ${clock(caughtAt)} → fixed ${clock(finding.fixedAt)}`
    : told && 'the agent was told';
  return (
    <div className="finding" data-severity={isFixed ? 'fixed' : severity}>
      <Icon role="img" aria-label={isFixed ? 'fixed' : severity} />
      <div className="grow">
        <p data-output={path === null || undefined}>{visibleText(message)}</p>
        <small>
          {path !== null && line !== null && !isFixed && (
            <button
              type="button"
              className="link"
              title="Open in your editor"
              onClick={() => openInEditor(session, finding)}
            >
              Line {line}
            </button>
          )}
          {[visibleText(sourceOf(finding)), story].filter(Boolean).join(' · ')}
        </small>
      </div>
      {canSend && !isFixed && (
        <button
          type="button"
          className="icon-button"
          aria-label="Send to agent"
          title="Send to agent"
          onClick={() => sendFindings(session.id, [id])}
        >
          <SendHorizontal aria-hidden />
        </button>
      )}
    </div>
  );
}

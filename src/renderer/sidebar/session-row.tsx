import { GitBranch, ShieldOff } from 'lucide-react';
import { type KeyboardEvent, memo, useEffect, useRef } from 'react';
import type { Session, SessionState } from '../../shared/model.ts';
import { RightClickMenu, SESSION_MENU } from '../commands/menus.tsx';
import { runCommand } from '../commands/run.ts';
import { HarnessIcon } from '../harnesses/harness-icon.tsx';
import { depthOf, harnessOf, useHost, useSession } from '../host/host-store.ts';
import { focusedSessionId, paneShowing, show, useLayout } from '../layout/layout-store.ts';
import { renameSession, showBeside } from '../sessions/actions.ts';
import { describeLimit } from '../sessions/limit.ts';
import { STATE_LABELS, StateIcon } from '../sessions/state-icon.tsx';
import { keepTerminalFocus } from '../ui/focus.ts';
import { Renamable } from '../ui/renamable.tsx';

/** In other states the detail is an activity, which changes too often to earn a line. */
const STATES_WITH_DETAIL: readonly SessionState[] = ['needs-you', 'error', 'limited'];

export const SessionRow = memo(function SessionRow({ id }: { id: string }) {
  const session = useSession(id);
  return session && <Row session={session} />;
});

function Row({ session }: { session: Session }) {
  const { id, state, title, branch, limit } = session;
  const detail = state === 'limited' && limit?.resetsAt ? describeLimit(limit) : session.detail;
  const depth = useHost((host) => depthOf(host, session));
  const harness = useHost((host) => harnessOf(host, session));
  const current = useLayout((layout) => focusedSessionId(layout) === id);
  const onShow = useLayout((layout) => paneShowing(layout, id) !== undefined);
  const unseen = useHost((host) => host.inbox.sessionsWithNews.includes(id));
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (current) item.current?.scrollIntoView({ block: 'nearest' });
  }, [current]);
  const target = { session, place: 'sidebar' } as const;

  function onKeyDown({ key }: KeyboardEvent) {
    if (key === 'F2') runCommand('rename', target);
    if (key === 'Delete') runCommand('remove', target);
  }

  return (
    <RightClickMenu groups={SESSION_MENU} target={target}>
      <li ref={item} className="session-item" data-depth={depth}>
        <Renamable
          id={id}
          place="sidebar"
          label="Session title"
          value={title}
          onRename={(next) => renameSession(session, next)}
        >
          <button
            type="button"
            className="session-row"
            aria-current={current}
            data-session-id={id}
            data-state={state}
            data-on-show={onShow || undefined}
            data-unseen={unseen || undefined}
            onMouseDown={keepTerminalFocus}
            onClick={(event) => (event.ctrlKey || event.metaKey ? showBeside(session) : show(id))}
            onKeyDown={onKeyDown}
          >
            <StateIcon state={state} of={id} />
            <span className="session-title truncate" title={title}>
              {title}
            </span>
            {unseen && (
              <span
                className="session-unseen"
                role="img"
                aria-label="Has unread news"
                title="Has unread news"
              />
            )}
            <span className="session-meta">
              <HarnessIcon harness={harness} />
              <span className="visually-hidden">{harness?.label}</span>
              <span aria-hidden data-explain={id}>
                {STATE_LABELS[state]}
              </span>
              {branch && (
                <>
                  <GitBranch aria-hidden />
                  <span className="truncate">{branch}</span>
                </>
              )}
              {session.policy === 'unrestricted' && harness?.capabilities.includes('policy') && (
                <ShieldOff className="session-unrestricted" role="img" aria-label="Unrestricted" />
              )}
            </span>
            {detail && STATES_WITH_DETAIL.includes(state) && (
              <span className="session-detail" title={detail}>
                {detail}
              </span>
            )}
          </button>
        </Renamable>
      </li>
    </RightClickMenu>
  );
}

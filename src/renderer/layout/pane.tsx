import { memo } from 'react';
import type { Session } from '../../shared/model.ts';
import { useSession } from '../host/host-store.ts';
import { DisconnectedBar } from '../hosts/disconnected-bar.tsx';
import { useLookingAt } from '../inbox/looking.ts';
import { Launcher } from '../launcher/launcher.tsx';
import { EndedBar } from '../sessions/ended-bar.tsx';
import { TerminalView } from '../terminal/terminal-view.tsx';
import { isCovered, useOverlays } from '../ui/overlays.ts';
import { launcherPane, selectPane, useLayout } from './layout-store.ts';
import { PaneHeader } from './pane-header.tsx';

export const PaneView = memo(function PaneView({ id, sessionId }: { id: string; sessionId: string | null }) {
  const session = useSession(sessionId);
  const focused = useLayout((layout) => layout.focusedPane === id);
  const hasLauncher = useLayout((layout) => launcherPane(layout) === id);
  const covered = useOverlays(isCovered);

  return (
    <section
      className="pane"
      aria-label={session?.title ?? 'New session'}
      data-pane-id={id}
      data-focused={focused || undefined}
      data-session-id={session?.id}
      data-state={session?.state}
      onPointerDownCapture={() => selectPane(id)}
      onFocusCapture={() => selectPane(id)}
    >
      <PaneHeader paneId={id} session={session} />
      <div className="pane-body">
        {session && <SessionView session={session} focused={focused && !covered} />}
        {hasLauncher && <Launcher paneId={id} focused={focused} />}
        {!session && !hasLauncher && <p className="pane-empty">Click to start a session here</p>}
      </div>
    </section>
  );
});

function SessionView({ session, focused }: { session: Session; focused: boolean }) {
  const { id } = session;
  const findOpen = useOverlays((overlays) => overlays.finding === id);
  useLookingAt(id, !useOverlays(isCovered));

  return (
    <>
      <div className="pane-terminal">
        <TerminalView
          sessionId={id}
          live={session.end === null}
          focused={focused}
          findOpen={findOpen}
          onFindClose={() => useOverlays.setState({ finding: null })}
        />
        {session.state === 'disconnected' && <DisconnectedBar session={session} />}
      </div>
      {session.end && <EndedBar key={id} session={session} end={session.end} />}
    </>
  );
}

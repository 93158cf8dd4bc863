import { EyeOff } from 'lucide-react';
import type { Session } from '../../shared/model.ts';
import { CommandButton } from '../commands/command-button.tsx';
import { MoreMenu, SESSION_MENU } from '../commands/menus.tsx';
import { HarnessIcon } from '../harnesses/harness-icon.tsx';
import { PolicyBadge } from '../harnesses/policies.tsx';
import { harnessOf, useHost } from '../host/host-store.ts';
import { openPrompts } from '../prompts/actions.ts';
import { renameSession } from '../sessions/actions.ts';
import { AutonomyBadges } from '../sessions/autonomy-badges.tsx';
import { STATE_LABELS, StateIcon } from '../sessions/state-icon.tsx';
import { WaitingButton } from '../sidebar/waiting-button.tsx';
import { Renamable } from '../ui/renamable.tsx';
import { useLayout } from './layout-store.ts';
import { panesOf } from './tree.ts';

const PANE_MENU = [
  ['find', 'split-right', 'split-down', 'changes', 'checks', 'details'],
  ...SESSION_MENU,
] as const;

export function PaneHeader({ paneId, session }: { paneId: string; session: Session | undefined }) {
  const standsInForSidebar = useLayout(
    (layout) => !layout.sidebarOpen && panesOf(layout.root)[0]?.id === paneId,
  );
  const alone = useLayout((layout) => layout.root.kind === 'pane');
  const target = { paneId, session };

  return (
    <header className="pane-header">
      {standsInForSidebar && (
        <>
          <CommandButton id="sidebar" />
          <WaitingButton />
        </>
      )}
      {session ? <SessionSummary session={session} /> : <h2 className="pane-title truncate">New session</h2>}
      <div className="pane-actions">
        {session && (
          <>
            <span className="pane-shortcuts">
              <CommandButton id="split-right" target={target} />
              <CommandButton id="split-down" target={target} />
              <CommandButton id="changes" target={target} />
              <CommandButton id="checks" target={target} />
              <CommandButton id="details" target={target} />
            </span>
            <MoreMenu label="Session actions" groups={PANE_MENU} target={target} />
          </>
        )}
        {(session || !alone) && <CommandButton id="close-pane" target={target} />}
      </div>
    </header>
  );
}

function SessionSummary({ session }: { session: Session }) {
  const harness = useHost((host) => harnessOf(host, session));
  return (
    <div className="pane-summary">
      <HarnessIcon harness={harness} />
      <Renamable
        id={session.id}
        place="pane"
        label="Session title"
        value={session.title}
        onRename={(title) => renameSession(session, title)}
      >
        <h2 className="pane-title truncate" title={session.title}>
          {session.title}
        </h2>
      </Renamable>
      <span className="pane-state" data-tone={session.state} data-explain={session.id}>
        <StateIcon state={session.state} />
        <span className="pane-roomy" aria-hidden>
          {STATE_LABELS[session.state]}
        </span>
      </span>
      {harness?.capabilities.includes('policy') && <PolicyBadge policy={session.policy} />}
      {session.queued + session.held > 0 && (
        <button
          type="button"
          className="badge"
          data-tone={session.held > 0 ? 'warning' : undefined}
          title="Show the queue"
          onClick={() => openPrompts(session)}
        >
          {session.held > 0 ? `${session.held} held` : `${session.queued} queued`}
        </button>
      )}
      <AutonomyBadges session={session} />
      {session.limitedDetection && (
        <span className="badge" data-tone="warning" title={session.limitedDetection}>
          <EyeOff aria-hidden />
          <span className="pane-roomy">Limited detection</span>
        </span>
      )}
    </div>
  );
}

import { useRef } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { Details } from '../details/details.tsx';
import { useLayout } from '../layout/layout-store.ts';
import { Panes } from '../layout/panes.tsx';
import { Sidebar } from '../sidebar/sidebar.tsx';
import { lazily } from '../ui/lazily.tsx';
import { useNarrowScreen } from '../ui/media.ts';

const Changes = lazily(async () => (await import('../changes/changes.tsx')).Changes);
const Checks = lazily(async () => (await import('../checks/checks.tsx')).Checks);
const Assistant = lazily(async () => (await import('../assistant/assistant.tsx')).Assistant);

const SIDE_MIN_WIDTH = 320;
const SIDEBAR_MIN_WIDTH = 200;
const SIDEBAR_MAX_WIDTH = 480;

export function Workspace() {
  const sidebarOpen = useLayout((layout) => layout.sidebarOpen);
  const detailsOpen = useLayout((layout) => layout.detailsOpen);
  const Side = useLayout(
    ({ changesOpen, checksOpen, assistantOpen }) =>
      (changesOpen && Changes) || (checksOpen && Checks) || (assistantOpen && Assistant),
  );
  const narrow = useNarrowScreen();
  const sidebar = useRef<HTMLDivElement>(null);

  function rememberWidth() {
    // The new width is on the page only after the next draw.
    requestAnimationFrame(
      () => sidebar.current && useLayout.setState({ sidebarWidth: sidebar.current.offsetWidth }),
    );
  }

  return (
    <div className="workspace">
      {sidebarOpen && narrow && <Sidebar />}
      <Group onLayoutChanged={(_, { isUserInteraction }) => isUserInteraction && rememberWidth()}>
        {sidebarOpen && !narrow && (
          <>
            <Panel
              id="sidebar"
              elementRef={sidebar}
              defaultSize={useLayout.getState().sidebarWidth}
              minSize={SIDEBAR_MIN_WIDTH}
              maxSize={SIDEBAR_MAX_WIDTH}
              groupResizeBehavior="preserve-pixel-size"
            >
              <Sidebar />
            </Panel>
            <Separator className="divider" aria-label="Resize sidebar" />
          </>
        )}
        <Panel id="panes" role="main">
          <Panes />
        </Panel>
        {Side && !narrow && (
          <>
            <Separator className="divider" aria-label="Resize panel" />
            <Panel id="side" defaultSize="42%" minSize={SIDE_MIN_WIDTH}>
              <Side />
            </Panel>
          </>
        )}
      </Group>
      {Side && narrow && <Side />}
      {detailsOpen && <Details />}
    </div>
  );
}

import { create } from 'zustand';
import type { Layout } from '../../shared/layout.ts';
import { api, connection } from '../host/connection.ts';
import { useHost } from '../host/host-store.ts';
import { focusPane } from '../ui/focus.ts';
import { narrowScreen, smallWindow } from '../ui/media.ts';
import { showError } from '../ui/toasts.tsx';
import { MAX_PANES, type Pane, panesOf, removePane, type Split, showInPane, splitPane } from './tree.ts';

export const useLayout = create<Layout>(() => ({
  root: { kind: 'pane', id: 'first', sessionId: null },
  focusedPane: 'first',
  sidebarWidth: 264,
  sidebarOpen: true,
  detailsOpen: false,
  changesOpen: false,
  checksOpen: false,
  assistantOpen: false,
  collapsedProjects: [],
  lastProject: null,
  lastHarness: null,
}));

/** Takes the stored layout, and from then on stores every change. */
export function adoptLayout(stored: Layout | null): void {
  if (stored) useLayout.setState(stored);
  closePanesOfRemovedSessions();
  api.on('sessionRemoved', closePanesOfRemovedSessions);
  useLayout.subscribe((layout) => {
    if (connection.getState() === 'open') api.call('layout.set', { layout }).catch(showError);
  });
}

export function closePanesOfRemovedSessions(): void {
  const { sessions } = useHost.getState();
  for (const { id, sessionId } of panesOf(useLayout.getState().root)) {
    if (sessionId !== null && !sessions.has(sessionId)) closePane(id);
  }
}

export function paneShowing(layout: Layout, sessionId: string | null): Pane | undefined {
  return panesOf(layout.root).find((pane) => pane.sessionId === sessionId);
}

export function focusedSessionId(layout: Layout): string | null {
  return panesOf(layout.root).find((pane) => pane.id === layout.focusedPane)?.sessionId ?? null;
}

/** The empty pane that holds the launcher. There is one launcher, because there is one draft. */
export function launcherPane(layout: Layout): string | undefined {
  return focusedSessionId(layout) === null ? layout.focusedPane : paneShowing(layout, null)?.id;
}

export function selectPane(paneId: string): void {
  if (useLayout.getState().focusedPane !== paneId) useLayout.setState({ focusedPane: paneId });
}

/** Goes to the pane that has the session, or else puts it in `paneId`. Null stands for the launcher. */
export function show(sessionId: string | null, paneId?: string): void {
  const layout = useLayout.getState();
  const wanted = panesOf(layout.root).find((pane) => pane.id === paneId)?.id;
  const showing = sessionId === null ? launcherPane(layout) : paneShowing(layout, sessionId)?.id;
  const focusedPane = showing ?? wanted ?? layout.focusedPane;
  const projectId = sessionId === null ? undefined : useHost.getState().sessions.get(sessionId)?.projectId;
  useLayout.setState({
    root: showInPane(layout.root, focusedPane, sessionId),
    focusedPane,
    collapsedProjects: layout.collapsedProjects.filter((id) => id !== projectId),
    // On a phone the sidebar covers the panes.
    sidebarOpen: layout.sidebarOpen && !narrowScreen.matches,
  });
  focusPane();
}

/**
 * For a session that takes a while to start. If the user has moved on by then, it must not take the keyboard
 * in mid-sentence, so it only fills the pane if that is still empty.
 */
export function showLater(paneId: string): (sessionId: string) => void {
  const before = useLayout.getState();
  return (sessionId) => {
    const now = useLayout.getState();
    if (now.focusedPane === before.focusedPane && focusedSessionId(now) === focusedSessionId(before)) {
      show(sessionId, paneId);
    } else if (
      !paneShowing(now, sessionId) &&
      now.focusedPane !== paneId &&
      panesOf(now.root).some((pane) => pane.id === paneId && pane.sessionId === null)
    ) {
      useLayout.setState({ root: showInPane(now.root, paneId, sessionId) });
    }
  };
}

export function canSplit(layout: Layout): boolean {
  return panesOf(layout.root).length < MAX_PANES;
}

export function split(paneId: string, direction: Split['direction']): void {
  const newId = Math.random().toString(36).slice(2);
  useLayout.setState(({ root }) => ({ root: splitPane(root, paneId, direction, newId), focusedPane: newId }));
}

export function closePane(paneId: string): void {
  const layout = useLayout.getState();
  const root = removePane(layout.root, paneId);
  const index = panesOf(layout.root).findIndex((pane) => pane.id === paneId);
  const heir = panesOf(root)[Math.max(0, index - 1)];
  useLayout.setState({
    root,
    focusedPane: layout.focusedPane === paneId && heir ? heir.id : layout.focusedPane,
  });
}

let sidebarMadeWay = false;

/** These share one place, so opening one closes the others. In a small window, the sidebar makes way meanwhile. */
export function setSidePanel(
  panel: 'changesOpen' | 'checksOpen' | 'assistantOpen',
  isOpen = !useLayout.getState()[panel],
): void {
  const wantsSidebar = useLayout.getState().sidebarOpen || sidebarMadeWay;
  sidebarMadeWay = wantsSidebar && isOpen && smallWindow.matches;
  useLayout.setState({
    ...{ changesOpen: false, checksOpen: false, assistantOpen: false, [panel]: isOpen },
    sidebarOpen: wantsSidebar && !sidebarMadeWay,
  });
  if (panel !== 'assistantOpen' || !isOpen) focusPane();
}

export function toggleProject(projectId: string): void {
  useLayout.setState(({ collapsedProjects: ids }) => ({
    collapsedProjects: ids.includes(projectId) ? ids.filter((id) => id !== projectId) : [...ids, projectId],
  }));
}

import { create } from 'zustand';
import { openChat } from '../assistant/actions.ts';
import { isInPanel, useHost } from '../host/host-store.ts';
import { show } from '../layout/layout-store.ts';
import { closeDialog, openDialog } from '../ui/overlays.ts';

/** The session whose item the inbox opens on. */
export const useInboxStart = create<{ sessionId?: string }>(() => ({}));

export function openInbox(sessionId?: string): void {
  useInboxStart.setState({ sessionId });
  openDialog('inbox');
}

export function goToTerminal(sessionId: string): void {
  closeDialog();
  const session = useHost.getState().sessions.get(sessionId);
  if (session && isInPanel(session)) openChat(session.projectId);
  else show(sessionId);
}

import { create } from 'zustand';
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
  show(sessionId);
}

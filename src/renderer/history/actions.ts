import { create } from 'zustand';
import type { Session } from '../../shared/model.ts';
import { show, useLayout } from '../layout/layout-store.ts';
import { sizeOfPane } from '../layout/pane-size.ts';
import { withConsent } from '../sessions/actions.ts';
import { closeDialog, openDialog, useOverlays } from '../ui/overlays.ts';

export interface ConversationName {
  harness: string;
  id: string;
  host: string | null;
}

export const useHandOff = create<{ source: ConversationName | null }>(() => ({ source: null }));

export function openHandOff({ harness, id, host }: ConversationName): void {
  useHandOff.setState({ source: { harness, id, host } });
  openDialog('hand-off');
}

/** Leaves the open dialog for the session, unless the user has left it already. */
export async function startFromDialog(
  start: (options: { consent: string | undefined; size: ReturnType<typeof sizeOfPane> }) => Promise<Session>,
): Promise<void> {
  const { dialog } = useOverlays.getState();
  const size = sizeOfPane(useLayout.getState().focusedPane);
  const session = await withConsent((consent) => start({ consent, size }));
  if (!session || useOverlays.getState().dialog !== dialog) return;
  closeDialog();
  show(session.id);
}

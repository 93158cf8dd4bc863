import { create } from 'zustand';
import { messageOf } from '../../shared/errors.ts';
import type { Session } from '../../shared/model.ts';
import { api } from '../host/connection.ts';
import { openDialog } from '../ui/overlays.ts';
import { showError, showNote } from '../ui/toasts.tsx';

/** The text outlives the screen, until every session that it was meant for has it. */
export const useDraft = create<{ text: string; targets: string[] }>(() => ({ text: '', targets: [] }));

export function openPrompts(session: Session | undefined): void {
  useDraft.setState({ targets: session ? [session.id] : [] });
  openDialog('prompts');
}

export function restoreDraft(lost: string): void {
  useDraft.setState(({ text }) => ({ text: text === '' || text === lost ? lost : `${text}\n\n${lost}` }));
}

/** Those that refuse it stay chosen, so that a second try reaches only them. */
export async function sendDraft(sessions: readonly Session[]): Promise<void> {
  const { text } = useDraft.getState();
  useDraft.setState({ text: '' });
  const refused: string[] = [];
  const delivered: string[] = [];
  await Promise.all(
    sessions.map(async ({ id, title }) => {
      try {
        const delivery = await api.call('sessions.send', { id, text });
        if (delivery.outcome === 'delivered') delivered.push(title);
        // Whatever else becomes of it shows in the queue.
        else if (delivery.outcome === 'unconfirmed') showError(`${title}: ${delivery.reason}`);
      } catch (error) {
        refused.push(id);
        showError(`${title}: ${messageOf(error)}`);
      }
    }),
  );
  if (delivered.length > 0)
    showNote(`Sent to ${delivered.length === 1 ? `“${delivered[0]}”` : `${delivered.length} agents`}.`);
  if (refused.length === 0) return;
  restoreDraft(text);
  useDraft.setState({ targets: refused });
}

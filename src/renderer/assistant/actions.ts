import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import { explainPrompt } from '../../shared/assistant.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Session } from '../../shared/model.ts';
import { api } from '../host/connection.ts';
import { focusedSessionId, setSidePanel, useLayout } from '../layout/layout-store.ts';

interface Composing {
  /** By project. */
  drafts: Record<string, string>;
  errors: Record<string, string | undefined>;
  /** A chat that was opened from elsewhere. It stays until another pane has the focus. */
  opened?: { project: string; beside: string | null };
}

export const useComposing = create<Composing>()(
  persist((): Composing => ({ drafts: {}, errors: {} }), {
    name: 'reins-assistant',
    storage: createJSONStorage(() => sessionStorage),
    partialize: ({ drafts }) => ({ drafts }),
  }),
);

export function setDraft(project: string, text: string): void {
  useComposing.setState(({ drafts }) => ({ drafts: { ...drafts, [project]: text } }));
}

export function setError(project: string, error?: unknown): void {
  useComposing.setState(({ errors }) => ({
    errors: { ...errors, [project]: error === undefined ? undefined : messageOf(error) },
  }));
}

export function openChat(project: string): void {
  useComposing.setState({ opened: { project, beside: focusedSessionId(useLayout.getState()) } });
  setSidePanel('assistantOpen', true);
}

/** If it fails, the text is back in the field, before whatever has been typed there since. */
export function sendToChat(project: string, text: string, pane: string | undefined): void {
  setError(project);
  api.call('assistant.send', { project, pane, text }).catch((error) => {
    setError(project, error);
    setDraft(project, [text, useComposing.getState().drafts[project]].filter(Boolean).join('\n\n'));
  });
}

export function explain({ id, projectId }: Session, selection: string): void {
  openChat(projectId);
  sendToChat(projectId, explainPrompt(selection), id);
}

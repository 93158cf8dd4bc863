import { create } from 'zustand';
import type { ChangeScope } from '../../shared/changes.ts';
import { goToTerminal } from '../inbox/actions.ts';
import { useLayout } from '../layout/layout-store.ts';

/** What each session's panel compares: a scope, or an earlier turn by its number. */
export const useScopes = create<Record<string, ChangeScope | `${number}` | undefined>>(() => ({}));

export function reviewAgainstBase(sessionId: string): void {
  useScopes.setState({ [sessionId]: 'base' });
  useLayout.setState({ changesOpen: true });
  goToTerminal(sessionId);
}

import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Session } from '../../shared/model.ts';
import { useHost } from '../host/host-store.ts';

/** By session, the end of the last turn that was on show. It is stored, for turns that end after a quit. */
const useSeen = create(
  persist<{ turns: Record<string, number> }>(() => ({ turns: {} }), { name: 'reins-seen' }),
);

export function markSeen(id: string, finishedAt: number): void {
  const { turns } = useSeen.getState();
  if (turns[id] === finishedAt) return;
  const { sessions } = useHost.getState();
  const kept = Object.entries(turns).filter(([each]) => sessions.has(each));
  useSeen.setState({ turns: { ...Object.fromEntries(kept), [id]: finishedAt } });
}

export function useUnseenTurn({ id, finishedAt }: Session): boolean {
  return useSeen(({ turns }) => finishedAt !== null && finishedAt > (turns[id] ?? 0));
}

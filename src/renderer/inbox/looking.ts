import { useEffect } from 'react';
import { create } from 'zustand';
import { api, onReconnect } from '../host/connection.ts';

/** Stands for the inbox and the board, where a session's id stands for its terminal. */
export const OVERVIEW = Symbol();

const onShow = new Set<string | typeof OVERVIEW>();
const isInFront = () => !document.hidden && document.hasFocus();

/** Whether the user can be taken to see the page. */
export const useInFront = create(isInFront);

function report(): void {
  useInFront.setState(isInFront());
  const seen = isInFront() ? [...onShow] : [];
  const sessions = seen.filter((each) => each !== OVERVIEW);
  api.notify('inbox.look', { sessions, inbox: seen.includes(OVERVIEW) });
}

addEventListener('focus', report);
addEventListener('blur', report);
document.addEventListener('visibilitychange', report);
onReconnect(report);

/** Tells the host what the user has in front of them, so that they are not told what they can see. */
export function useLookingAt(what: string | typeof OVERVIEW, uncovered = true): void {
  useEffect(() => {
    if (!uncovered) return;
    onShow.add(what);
    report();
    return () => {
      onShow.delete(what);
      report();
    };
  }, [what, uncovered]);
}

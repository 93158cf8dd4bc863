import { useEffect } from 'react';
import { api, onReconnect } from '../host/connection.ts';

const onShow = new Set<string>();

function report(): void {
  const inFront = document.visibilityState === 'visible' && document.hasFocus();
  api.notify('inbox.look', { sessions: inFront ? [...onShow] : [] });
}

addEventListener('focus', report);
addEventListener('blur', report);
document.addEventListener('visibilitychange', report);
onReconnect(report);

/** Tells the host that the user has this session's terminal in front of them, so that its news is no news. */
export function useLookingAt(sessionId: string, uncovered: boolean): void {
  useEffect(() => {
    if (!uncovered) return;
    onShow.add(sessionId);
    report();
    return () => {
      onShow.delete(sessionId);
      report();
    };
  }, [sessionId, uncovered]);
}

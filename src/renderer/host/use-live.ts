import { useEffect, useRef, useState } from 'react';
import { messageOf } from '../../shared/errors.ts';
import { api } from './connection.ts';

const EVENTS = {
  inbox: ['inboxItem', 'inboxStale'],
  queue: ['queueChanged'],
  changes: ['changesChanged'],
} as const;

/** Asks the host, and again whenever the subject changes. One question is out at a time, so a burst costs two. */
export function useLive<Value>(
  subject: keyof typeof EVENTS,
  ask: () => Promise<Value>,
  /** A change of this asks again too. */
  revision = 0,
): { value?: Value; error?: string } {
  const [answer, setAnswer] = useState<{ value?: Value; error?: string }>({});
  const askAgain = useRef<() => void>(undefined);
  useEffect(() => {
    if (revision > 0) askAgain.current?.();
  }, [revision]);
  useEffect(() => {
    let mounted = true;
    let wanted = 0;
    async function refresh() {
      if (wanted++ > 0) return;
      while (mounted && wanted > 0) {
        wanted = 1;
        const next = await ask().then(
          (value) => ({ value }),
          (error) => ({ error: messageOf(error) }),
        );
        if (mounted) setAnswer(next);
        wanted--;
      }
    }
    askAgain.current = refresh;
    void refresh();
    const stops = EVENTS[subject].map((event) => api.on(event, refresh));
    return () => {
      mounted = false;
      for (const stop of stops) stop();
    };
  }, [subject, ask]);
  return answer;
}

import { useEffect, useState } from 'react';
import { messageOf } from '../../shared/errors.ts';
import { api } from './connection.ts';

const EVENTS = { inbox: ['inboxItem', 'inboxStale'], queue: ['queueChanged'] } as const;

/** Asks the host, and again whenever the subject changes. One question is out at a time, so a burst costs two. */
export function useLive<Value>(
  subject: keyof typeof EVENTS,
  ask: () => Promise<Value>,
): { value?: Value; error?: string } {
  const [answer, setAnswer] = useState<{ value?: Value; error?: string }>({});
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
    void refresh();
    const stops = EVENTS[subject].map((event) => api.on(event, refresh));
    return () => {
      mounted = false;
      for (const stop of stops) stop();
    };
  }, [subject, ask]);
  return answer;
}

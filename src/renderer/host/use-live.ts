import { useEffect, useRef, useState } from 'react';
import { messageOf } from '../../shared/errors.ts';
import { api } from './connection.ts';
import { useHost } from './host-store.ts';

const EVENTS = {
  inbox: ['inboxItem', 'inboxStale'],
  queue: ['queueChanged'],
  changes: ['changesChanged'],
  checks: ['checksChanged'],
  schedules: ['schedulesChanged'],
} as const;

interface Options {
  /** A change of this asks again too. */
  revision?: number;
  /** What happens in another project's sessions is of no concern. */
  project?: string;
}

/** Asks the host, and again whenever the subject changes. One question is out at a time, so a burst costs two. */
export function useLive<Value>(
  subject: keyof typeof EVENTS,
  ask: () => Promise<Value>,
  { revision = 0, project }: Options = {},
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
    const onEvent = (data: object | null) => {
      const session = data && 'id' in data ? useHost.getState().sessions.get(`${data.id}`) : undefined;
      if (!project || !session || session.projectId === project) void refresh();
    };
    const stops = EVENTS[subject].map((event) => api.on(event, onEvent));
    return () => {
      mounted = false;
      for (const stop of stops) stop();
    };
  }, [subject, ask, project]);
  return answer;
}

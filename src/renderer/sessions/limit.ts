import type { Session, SessionLimit } from '../../shared/model.ts';
import { api } from '../host/connection.ts';

const WHEN = new Intl.DateTimeFormat(undefined, {
  day: 'numeric',
  month: 'short',
  hour: 'numeric',
  minute: '2-digit',
});

/** In the viewer's time zone, which need not be that of the CLI's message. */
export function describeLimit({ resetsAt, continuation }: SessionLimit): string | null {
  if (resetsAt === null) return null;
  const next = continuation && { reins: 'then continues', cli: 'then continues by itself' }[continuation];
  return `Resets ${WHEN.format(resetsAt)}${next ? `, ${next}` : ''}`;
}

/** The action that turns a limited session's continuation on or off, if that would change anything. */
export function chooseContinuation(session: Session | undefined, choice: boolean) {
  if (!session?.limit?.resetsAt || session.limit.continuation !== (choice ? null : 'reins')) return false;
  return () => api.call('sessions.continueAfterLimit', { id: session.id, choice });
}

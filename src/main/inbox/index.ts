import type { INBOX_API } from '../../shared/inbox-api.ts';
import type { CallContext, Handlers } from '../api/connection.ts';
import type { InputQueues } from '../input/input-queues.ts';
import type { SessionList } from '../sessions/session-list.ts';
import type { Log } from '../system/log.ts';
import { requireUser } from './caller.ts';
import { explain } from './explain.ts';
import type { Inbox } from './inbox.ts';
import { deriveItems } from './session-items.ts';

interface InboxParts {
  inbox: Inbox;
  inputs: InputQueues;
  sessions: SessionList;
  log: Log;
}

const placeOf = ({ caller }: CallContext) => (caller === 'socket' ? 'command' : caller);

/** Connects the inbox to the sessions, and gives its part of the API. */
export function serveInbox({
  inbox,
  inputs,
  sessions,
  log,
}: InboxParts): Pick<Handlers, keyof typeof INBOX_API> {
  deriveItems(inbox, sessions, log);
  for (const kind of ['report', 'finished', 'error', 'limited'] as const)
    inbox.onAnswer(kind, ({ sessionId }, { text }) => inputs.send(sessions.get(sessionId), text, false));

  const viewers = new WeakSet<CallContext>();

  return {
    'sessions.explain': ({ id }) => explain(sessions.get(id)),
    'inbox.list': ({ view, limit, offset }) => inbox.page(view, limit, offset),
    'inbox.get': ({ id }) => inbox.get(id),
    'inbox.answer': async ({ id, answer, from }, context) => {
      if (from) await requireUser(from, sessions);
      return inbox.answer(id, answer, placeOf(context));
    },
    'inbox.markRead': ({ id }) => inbox.markRead(id),
    'inbox.dismiss': async ({ id, from }, context) => {
      if (from) await requireUser(from, sessions);
      inbox.dismiss(id, placeOf(context));
    },
    'inbox.look': (input, context) => {
      if (!viewers.has(context)) context.closed.addEventListener('abort', () => inbox.look(context, []));
      viewers.add(context);
      inbox.look(context, input.sessions, input.inbox);
    },
  };
}

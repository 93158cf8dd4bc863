import { ReinsError } from '../../shared/errors.ts';
import type { INBOX_API } from '../../shared/inbox-api.ts';
import type { CallContext, Handlers } from '../api/connection.ts';
import type { InputQueues } from '../input/input-queues.ts';
import type { SessionList } from '../sessions/session-list.ts';
import type { Log } from '../system/log.ts';
import type { Inbox } from './inbox.ts';
import { deriveItems, isShell } from './session-items.ts';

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
  const requireUser = (from: string | undefined) => {
    const agent = sessions.all().find((session) => session.id === from && !isShell(session));
    if (!agent) return;
    throw new ReinsError(
      'refused',
      `This command runs inside a session of ${agent.label}, and only the user may answer. Use the window or a shell.`,
    );
  };

  return {
    'inbox.list': ({ view, limit, offset }) => inbox.page(view, limit, offset),
    'inbox.get': ({ id }) => inbox.get(id),
    'inbox.answer': ({ id, answer, from }, context) => {
      requireUser(from);
      return inbox.answer(id, answer, placeOf(context));
    },
    'inbox.markRead': ({ id }) => inbox.markRead(id),
    'inbox.dismiss': ({ id }, context) => inbox.dismiss(id, placeOf(context)),
    'inbox.look': (input, context) => {
      if (!viewers.has(context)) context.closed.addEventListener('abort', () => inbox.look(context, []));
      viewers.add(context);
      inbox.look(context, input.sessions);
    },
  };
}

import type { Handlers } from '../api/connection.ts';
import { type InspectParts, inspect } from '../inspect/inspect.ts';
import type { SessionList } from '../sessions/session-list.ts';
import { lastAnswer } from './last-answer.ts';

export function createLedgerHandlers(
  sessions: SessionList,
  parts: InspectParts,
): Pick<Handlers, 'sessions.answer' | 'sessions.inspect'> {
  return {
    'sessions.answer': ({ id }) => lastAnswer(sessions.get(id), parts.history),
    'sessions.inspect': ({ id }) => inspect(sessions.get(id), parts),
  };
}

import type { Handlers } from '../api/connection.ts';
import type { HistoryReader } from '../history/index.ts';
import type { SessionList } from '../sessions/session-list.ts';
import { lastAnswer } from './last-answer.ts';

interface Parts {
  history: HistoryReader;
  sessions: SessionList;
}

export function createLedgerHandlers(parts: Parts): Pick<Handlers, 'sessions.answer'> {
  const { history, sessions } = parts;
  return {
    'sessions.answer': ({ id }) => lastAnswer(sessions.get(id), history),
  };
}

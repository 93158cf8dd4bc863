import type { ConversationSummary, PastMessage } from '../../shared/history-api.ts';
import { MAX_MESSAGES_PER_READ } from '../../shared/history-limits.ts';
import type { HistoryReader } from '../history/index.ts';
import type { Session } from '../sessions/session.ts';

function readLast(
  { id, harness, host, messageCount }: ConversationSummary,
  history: HistoryReader,
  count: number,
): Promise<PastMessage[]> {
  return history.read({ id, harness, host, from: Math.max(0, messageCount - count), count });
}

/** The end of a session's conversation, or nothing if it has no transcript that Reins can read. */
export async function lastMessages(
  session: Session,
  history: HistoryReader,
): Promise<PastMessage[] | undefined> {
  const conversation = await history.ofSession(session);
  return conversation ? readLast(conversation, history, MAX_MESSAGES_PER_READ) : undefined;
}

import { setTimeout as sleep } from 'node:timers/promises';
import type { PastMessage } from '../../shared/history-api.ts';
import type { LastAnswer } from '../../shared/ledger-api.ts';
import type { HistoryReader } from '../history/index.ts';
import { readSession } from '../sessions/queries.ts';
import type { Session } from '../sessions/session.ts';
import { lastMessages } from './messages.ts';

/** A CLI shows that it is idle a moment before its hook runs and its transcript is written. */
const WRITE_LAG_MS = 3000;
const LOOK_EVERY_MS = 200;

/** What the agent said after its last tool call. Before that, it was only telling what it was about to do. */
function closingWords(messages: readonly PastMessage[]): string {
  const start = messages.findLastIndex(({ role }) => role !== 'assistant') + 1;
  return messages
    .slice(start)
    .map(({ text }) => text)
    .join('\n\n');
}

/** The answer to a session's latest prompt, from the best evidence that there is. Null if it has given none. */
export async function lastAnswer(session: Session, history: HistoryReader): Promise<LastAnswer | null> {
  const { record } = session;
  const { hooks } = record.launch;
  if (session.view.state === 'working' || session.view.state === 'needs-you') return null;
  const lag = () => Math.max(0, (record.finishedAt ?? 0) + WRITE_LAG_MS - Date.now());
  const hookIsDue = () => ['working', 'needs-you'].includes(hooks.last?.reading.state ?? '');
  await session.updated.until(() => !hookIsDue(), lag());
  const told = hooks.answered ? session.folder.answer() : undefined;
  if (told) return { text: told, source: 'hook' };

  const isReadable = session.harness?.transcript?.history !== undefined;
  for (;;) {
    const isLastLook = !isReadable || lag() === 0;
    const messages = await lastMessages(session, history);
    const text = closingWords(messages ?? []);
    if (text) return { text, source: 'transcript' };
    if (isLastLook && messages) return null;
    if (isLastLook) break;
    await sleep(LOOK_EVERY_MS);
  }
  if (record.finishedAt === null && !record.conversation.saved) return null;
  return { text: await readSession(session, true), source: 'screen' };
}

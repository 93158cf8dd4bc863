import { ReinsError } from '../../shared/errors.ts';
import { visibleText } from '../../shared/inbox.ts';
import { Exit } from './exit.ts';
import { waitFor, withAnyHost } from './host.ts';
import { print, remark } from './output.ts';

const TIMED_OUT = 7;
const SETBACKS = {
  'needs-you': { code: 3, words: 'needs you' },
  error: { code: 4, words: 'had an error' },
  limited: { code: 5, words: 'has reached a usage limit' },
  exited: { code: 6, words: 'ended before it answered' },
} as const;
type Setback = keyof typeof SETBACKS;

export async function printAnswer(id: string): Promise<void> {
  const answer = await withAnyHost((api) => api.call('sessions.answer', { id }));
  if (!answer) throw new ReinsError('refused', `Session ${id} has given no answer to its latest prompt.`);
  if (answer.source === 'screen')
    remark('Neither a hook nor a transcript has the answer, so this is the screen.');
  // A pipe gets the text as it is, but a terminal would obey its escape codes.
  print(process.stdout.isTTY ? visibleText(answer.text) : answer.text);
}

/** Waits until the session's turn and queue are over. Whatever ends the wait, the session is left as it is. */
export async function printFinalAnswer(id: string, timeoutSeconds: number | undefined): Promise<void> {
  const states = ['idle' as const, ...(Object.keys(SETBACKS) as Setback[])];
  const session = await waitFor(id, states, timeoutSeconds).catch((error) => {
    if (!(error instanceof ReinsError && error.code === 'timeout')) throw error;
    throw new Exit(TIMED_OUT, `Session ${id} has not answered within ${timeoutSeconds} seconds. It goes on.`);
  });
  if (session.state === 'idle') return printAnswer(id);
  const { code, words } = SETBACKS[session.state as Setback];
  const why = session.end?.message ?? session.detail;
  throw new Exit(code, `Session ${id} ${words}${why ? `: ${visibleText(why)}` : '.'}`);
}

import { ReinsError } from '../../shared/errors.ts';
import type { SessionState, Session as SessionView } from '../../shared/model.ts';
import type { Session } from './session.ts';

/** The screen as plain text: the live one, or else the last that was saved. */
export async function readSession(session: Session, all: boolean): Promise<string> {
  try {
    if (session.keeper) return await session.keeper.rpc.call('read', { id: session.record.launch.id, all });
  } catch (error) {
    // It ended while the call was on its way.
    if (!(error instanceof ReinsError) || error.code === 'internal') throw error;
  }
  const saved = session.folder.savedTerminal();
  return (all ? saved?.allText : saved?.screenText) ?? '';
}

export async function waitForState(
  session: Session,
  states: readonly SessionState[],
  timeoutMs: number | undefined,
  abort: AbortSignal,
): Promise<SessionView> {
  // The pause between two queued prompts is not the idleness that anyone waits for.
  const reached = ({ state, queued } = session.view) =>
    states.includes(state) && !(state === 'idle' && queued > 0);
  await session.updated.until(() => reached() || !session.isLive, timeoutMs, abort);
  const { view } = session;
  if (reached()) return view;
  if (view.end) throw new ReinsError('refused', `The session has ended. ${view.end.message}`);
  const queue = view.queued > 0 ? `, with ${view.queued} queued` : '';
  throw new ReinsError(
    'timeout',
    `Timed out waiting for ${states.join(' or ')}. The state is ${view.state}${queue}.`,
  );
}

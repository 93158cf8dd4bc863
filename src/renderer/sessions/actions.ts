import { create } from 'zustand';
import type { ApiMethods } from '../../shared/api.ts';
import { asksConsent, messageOf, ReinsError, withAgreement } from '../../shared/errors.ts';
import type { Session } from '../../shared/model.ts';
import { api } from '../host/connection.ts';
import { interruptedSessions, sessionsInOrder, useHost, waitingSessions } from '../host/host-store.ts';
import { openInbox } from '../inbox/actions.ts';
import {
  canSplit,
  focusedSessionId,
  paneShowing,
  show,
  showLater,
  split,
  useLayout,
} from '../layout/layout-store.ts';
import { sizeOfPane } from '../layout/pane-size.ts';
import { focusPane } from '../ui/focus.ts';
import { ask, confirmDanger } from '../ui/overlays.ts';
import { showError, showNote } from '../ui/toasts.tsx';

export type LaunchRequest = Omit<ApiMethods['sessions.launch']['params'], 'consent' | 'size'>;
type Conversation = ApiMethods['sessions.resume']['params']['conversation'];

const CONSENT_QUESTIONS = {
  'needs-consent': { title: 'This grants more than you asked for', label: 'Agree and start' },
  drifted: { title: 'Something has changed since this session ran', label: 'Resume anyway' },
};

export const useResuming = create<{ ids: string[] }>(() => ({ ids: [] }));

/** Gives null if the host wants the user's consent and the user declines. */
export async function agreeing<Result>(
  call: (consent?: string) => Promise<Result>,
  consent?: string,
): Promise<Result | null> {
  try {
    return await call(consent);
  } catch (error) {
    if (!asksConsent(error)) throw error;
    const { title, label } = CONSENT_QUESTIONS[error.code];
    const agreed = await ask(title, error.message, [{ id: 'agree', label }]);
    return agreed && agreeing(call, withAgreement(consent, error));
  }
}

/** The same for a session's start, of whose slighter changes it tells afterwards. */
export function withConsent(start: (consent?: string) => Promise<Session>): Promise<Session | null> {
  return agreeing(async (consent) => {
    const session = await start(consent);
    for (const change of session.drift) if (!consent?.includes(change)) showNote(change);
    return session;
  });
}

/** Says whether a session was started. */
export async function launchSession(request: LaunchRequest, paneId: string): Promise<boolean> {
  const size = sizeOfPane(paneId);
  const showNew = showLater(paneId);
  const session = await withConsent((consent) => api.call('sessions.launch', { ...request, size, consent }));
  if (!session) return false;
  useLayout.setState({ lastProject: session.projectId });
  showNew(session.id);
  return true;
}

function paneFor(session: Session): string {
  const layout = useLayout.getState();
  return paneShowing(layout, session.id)?.id ?? layout.focusedPane;
}

/** A fresh start is always the user's choice. */
function askHowToResume(session: Session, error: unknown): Promise<Conversation | null> {
  const fresh = { id: 'fresh', label: 'Start fresh' } as const;
  if (error instanceof ReinsError && error.code === 'cannot-resume') {
    return ask(`Cannot resume “${session.title}”`, error.message, [fresh]);
  }
  if (error instanceof ReinsError && error.code === 'conversation-unclear') {
    return ask(`Which conversation should “${session.title}” resume?`, error.message, [
      fresh,
      { id: 'last-known', label: 'Last known' },
      { id: 'pick', label: 'Pick in the CLI' },
    ]);
  }
  throw error;
}

export async function resumeSession(session: Session): Promise<void> {
  const { id } = session;
  if (useResuming.getState().ids.includes(id)) return;
  useResuming.setState(({ ids }) => ({ ids: [...ids, id] }));
  try {
    const size = sizeOfPane(paneFor(session));
    let conversation: Conversation | null = 'exact';
    while (conversation !== null) {
      const params: ApiMethods['sessions.resume']['params'] = { id, size, conversation };
      conversation = await withConsent((consent) => api.call('sessions.resume', { ...params, consent })).then(
        () => null,
        (error) => askHowToResume(session, error),
      );
    }
    focusPane();
  } finally {
    useResuming.setState(({ ids }) => ({ ids: ids.filter((each) => each !== id) }));
  }
}

/** One session that fails, or waits for an answer, does not hold up the others. */
export async function resumeInterrupted(): Promise<void> {
  await Promise.all(
    interruptedSessions(useHost.getState()).map((session) =>
      resumeSession(session).catch((error) => showError(`${session.title}: ${messageOf(error)}`)),
    ),
  );
}

export async function forkSession(session: Session): Promise<void> {
  const size = sizeOfPane(paneFor(session));
  const showNew = showLater(useLayout.getState().focusedPane);
  const fork = await withConsent((consent) => api.call('sessions.fork', { id: session.id, size, consent }));
  if (fork) showNew(fork.id);
}

export function renameSession(session: Session, title: string): Promise<unknown> {
  return api.call('sessions.rename', { id: session.id, title });
}

export async function removeSession(session: Session): Promise<void> {
  const body = 'It is still running. Removing it ends every process that it started.';
  if (!session.end && !(await confirmDanger(`Remove “${session.title}”?`, body, 'Stop and remove'))) return;
  await api.call('sessions.remove', { id: session.id });
}

export async function stopAllAndQuit(): Promise<void> {
  const running = [...useHost.getState().sessions.values()].filter((session) => !session.end).length;
  const body = `This stops ${running === 1 ? '1 running session' : `${running} running sessions`}. Stopped sessions stay on the list, ready to resume.`;
  if (!(await confirmDanger('Stop all sessions and quit?', body, 'Stop all and quit'))) return;
  await api.call('host.quit', { stopAll: true });
}

export function showBeside(session: Session): void {
  const layout = useLayout.getState();
  const needsRoom = !paneShowing(layout, session.id) && focusedSessionId(layout) !== null;
  if (needsRoom && canSplit(layout)) split(layout.focusedPane, 'row');
  show(session.id);
}

function showAdjacentIn(sessions: Session[], step: 1 | -1): Session | undefined {
  const current = focusedSessionId(useLayout.getState());
  const index = sessions.findIndex((session) => session.id === current);
  const next = sessions.at(index < 0 ? Math.min(step, 0) : (index + step) % sessions.length);
  if (next) show(next.id);
  return next;
}

export function showAdjacent(step: 1 | -1): void {
  showAdjacentIn(sessionsInOrder(useHost.getState()), step);
}

/** Goes to the session that has waited longest, and from one that waits to the next. */
export function showWaiting(): void {
  const next = showAdjacentIn(waitingSessions(useHost.getState()), 1);
  // It waits for something that its terminal does not show.
  if (next && (next.state !== 'needs-you' || next.evidence === 'question')) openInbox(next.id);
}

import { ReinsError } from '../../shared/errors.ts';
import { isPursued } from '../../shared/goals.ts';
import type { ContentOf } from '../../shared/inbox-api.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionList } from '../sessions/session-list.ts';
import type { Log } from '../system/log.ts';
import type { Inbox } from './inbox.ts';

/** How long a CLI gets to take its dialog away once an approval is settled, before that counts as a new wait. */
const DIALOG_LINGERS_MS = 2000;
/** A session has one item under this key: how its last turn ended. */
const LAST_TURN = 'last-turn';

export function isShell(session: Session): boolean {
  return session.harness?.input?.kind === 'line';
}

/** For a feature that types prompts, which a shell would run as commands. */
export function requireAgent(session: Session): Session {
  if (session.harness?.input?.kind === 'prompt') return session;
  throw new ReinsError('refused', `${session.label} takes no prompts from Reins. Choose an agent that does.`);
}

/**
 * Keeps the items for dialogs, finished turns and errors true to the sessions. It compares what is with what is
 * stored, and not one state with the next, so a restart of the host neither repeats nor misses any.
 */
export function deriveItems(inbox: Inbox, sessions: SessionList, log: Log): void {
  const lingering = new Map<string, NodeJS.Timeout>();
  const compared = new WeakMap<Session, string>();

  function followDialog({ id, view }: Session): void {
    const [dialog] = inbox.openOf(id, 'dialog');
    const content = { kind: 'dialog', text: view.detail } as const;
    if (view.state !== 'needs-you' || view.evidence === 'question') {
      clearTimeout(lingering.get(id));
      lingering.delete(id);
      if (dialog && !view.end) inbox.settle(dialog.id, 'answered', 'terminal');
    } else if (dialog) {
      if (dialog.content.text !== content.text) inbox.revise(dialog.id, content);
    } else if (!lingering.has(id) && inbox.openOf(id, 'approval').length === 0) inbox.post(id, content);
  }

  function followTurn(session: Session): void {
    const { id, view } = session;
    if (view.state === 'working') {
      for (const item of inbox.openOf(id, 'finished', 'error', 'limited'))
        inbox.settle(item.id, 'expired', null, 'The session has gone on.');
    }
    const content = turnEnding(session);
    if (!content) return;
    const last = inbox.withKey(id, LAST_TURN);
    if (!last || last.createdAt < view.since || last.content.kind !== content.kind) {
      if (last) inbox.delete(last.id);
      inbox.post(id, content, LAST_TURN);
    } else if (
      content.kind === 'error' &&
      last.content.kind === 'error' &&
      last.content.text !== content.text
    )
      inbox.revise(last.id, content);
  }

  function follow(session: Session): void {
    const { state, since, detail, evidence, queued, end } = session.view;
    // Nothing is known of a session that is out of reach, so its items stay as they are.
    if (state === 'disconnected' || !sessions.has(session)) return;
    const facts = JSON.stringify([
      state,
      since,
      state !== 'working' && detail,
      evidence === 'question',
      queued,
    ]);
    if (compared.get(session) === facts) return;
    try {
      followDialog(session);
      followTurn(session);
      for (const item of end ? inbox.openOf(session.id, 'dialog', 'approval') : [])
        if (!inbox.isAsked(item.id)) inbox.settle(item.id, 'expired', null, end?.message);
      compared.set(session, facts);
    } catch (error) {
      log(`Updating the inbox for session ${session.id}`, error);
    }
  }

  for (const session of sessions.all()) follow(session);
  // Those who listen to the inbox may change the session, which must not happen in the middle of this change.
  sessions.changed.on((session) => queueMicrotask(() => follow(session)));
  sessions.removed.on(() => inbox.invalidate());
  inbox.changed.on(({ sessionId, content, settled }) => {
    if (content.kind !== 'approval' || !settled) return;
    const session = sessions.get(sessionId);
    const lookAgain = () => {
      lingering.delete(sessionId);
      compared.delete(session);
      follow(session);
    };
    clearTimeout(lingering.get(sessionId));
    // An approval that expires leaves its dialog unanswered.
    lingering.set(
      sessionId,
      setTimeout(lookAgain, settled.outcome === 'expired' ? 0 : DIALOG_LINGERS_MS).unref(),
    );
  });
}

function turnEnding(session: Session): ContentOf<'finished' | 'error'> | undefined {
  const { state, detail, end, finishedAt, since, queued, goal } = session.view;
  if (end?.reason === 'failed') return { kind: 'error', text: end.message };
  if (state === 'error') return { kind: 'error', text: detail };
  const finished = state === 'idle' && finishedAt === since && queued === 0 && !isPursued(goal);
  return finished && !isShell(session) ? { kind: 'finished' } : undefined;
}

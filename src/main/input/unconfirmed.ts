import type { Inbox } from '../inbox/inbox.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { isKind } from '../ledger/operation.ts';
import type { Prompt } from '../ledger/prompts.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionList } from '../sessions/session-list.ts';
import type { Log } from '../system/log.ts';

const itemKey = ({ id, detail }: Prompt) => `prompt:${id}:${detail.resends}`;

/**
 * Asks the user about each prompt whose fate nothing proves. It compares the ledger with the inbox, so a
 * crash between a write to one and a write to the other loses neither the question nor its answer.
 */
export function askAboutUnconfirmed(ledger: Ledger, inbox: Inbox, sessions: SessionList, log: Log): void {
  function follow(session: Session): void {
    for (const prompt of session.prompts.filter(({ state }) => state === 'unconfirmed')) {
      const { text, resends } = prompt.detail;
      const content = { kind: 'unconfirmed', prompt: text, reason: prompt.note ?? '' } as const;
      const { settled } = inbox.post(session.id, content, itemKey(prompt));
      if (settled?.outcome === 'resent') {
        const detail = { resends: resends + 1, launch: session.nextLaunch };
        ledger.update(prompt, { state: 'planned', note: null, detail });
      } else if (settled) ledger.update(prompt, { state: 'withdrawn', note: 'It was dropped.' });
    }
  }

  function tryToFollow(session: Session): void {
    try {
      follow(session);
    } catch (error) {
      log(`Asking about a prompt of session ${session.id}`, error);
    }
  }

  for (const session of sessions.all()) tryToFollow(session);
  inbox.onAnswer('unconfirmed', ({ sessionId }) => tryToFollow(sessions.get(sessionId)));
  ledger.changed.on((operation) => {
    if (!isKind('prompt')(operation)) return;
    if (operation.state === 'unconfirmed') tryToFollow(sessions.get(operation.sessionId));
    const item = operation.state === 'done' && inbox.withKey(operation.sessionId, itemKey(operation));
    if (item) inbox.settle(item.id, 'expired', null, 'The prompt has arrived after all.');
  });
}

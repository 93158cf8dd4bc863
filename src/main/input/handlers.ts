import { ReinsError } from '../../shared/errors.ts';
import type { Handlers } from '../api/connection.ts';
import type { StateFeed } from '../api/state-feed.ts';
import type { Inbox } from '../inbox/inbox.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { standingOf } from '../ledger/prompts.ts';
import type { SessionList } from '../sessions/session-list.ts';
import type { Log } from '../system/log.ts';
import type { InputQueues } from './input-queues.ts';
import { askAboutUnconfirmed } from './unconfirmed.ts';

interface Parts {
  feed: StateFeed;
  inbox: Inbox;
  inputs: InputQueues;
  ledger: Ledger;
  log: Log;
  sessions: SessionList;
}

/** Connects the queues to the inbox, and gives their part of the API. */
export function serveQueues({
  feed,
  inbox,
  inputs,
  ledger,
  log,
  sessions,
}: Parts): Pick<Handlers, Extract<keyof Handlers, `queue.${string}`>> {
  askAboutUnconfirmed(ledger, inbox, sessions, log);
  ledger.changed.on(({ kind, sessionId }) => {
    if (kind === 'prompt') feed.broadcast('queueChanged', { id: sessionId });
  });

  function untyped(input: { id: string; prompt: string }) {
    const session = sessions.get(input.id);
    const prompt = session.prompts.find(({ id, state }) => id === input.prompt && state === 'planned');
    if (prompt) return { session, prompt };
    throw new ReinsError(
      'not-found',
      `No prompt "${input.prompt}" waits in "${session.view.title}". It may have been sent or cancelled meanwhile.`,
    );
  }

  return {
    'queue.list'(input) {
      const session = sessions.get(input.id);
      return {
        prompts: session.prompts.flatMap((prompt) => {
          const standing = standingOf(prompt, session.record.launch);
          const { id, createdAt, detail } = prompt;
          return standing ? { id, text: detail.text, createdAt, standing } : [];
        }),
        obstacle: session.view.queued > 0 ? (inputs.of(session).obstacle() ?? null) : null,
      };
    },
    'queue.edit'(input) {
      const { session, prompt } = untyped(input);
      inputs.of(session).requireTypable(input.text);
      ledger.update(prompt, { detail: { text: input.text, typed: null } });
    },
    'queue.cancel'(input) {
      const { session, prompt } = untyped(input);
      inputs.withdraw(session, prompt);
    },
    'queue.release'(input) {
      const { session, prompt } = untyped(input);
      inputs.of(session).requireTypable(prompt.detail.text);
      ledger.update(prompt, { detail: { launch: session.nextLaunch } });
    },
  };
}

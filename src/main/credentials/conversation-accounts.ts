import type { SessionList } from '../sessions/session-list.ts';
import type { Store } from '../store/store.ts';

const keyOf = (harness: string, conversation: string) => `account:${harness}:${conversation}`;

/**
 * Which account each conversation last ran with, kept after its session is gone. Reopened with another, its
 * history would go to a different address, and some CLIs would refuse to open it.
 */
export class ConversationAccounts {
  readonly #store: Store;

  constructor(store: Store, sessions: SessionList) {
    this.#store = store;
    sessions.changed.on(({ record: { harness, conversation, account } }) => {
      if (conversation.id !== null && this.of(harness, conversation.id) !== account)
        store.savePreference(keyOf(harness, conversation.id), account);
    });
  }

  /** Null is the CLI's own sign-in, which is also what a conversation begun outside Reins had. */
  of(harness: string, conversation: string): string | null {
    return (this.#store.preference(keyOf(harness, conversation)) as string | null | undefined) ?? null;
  }
}

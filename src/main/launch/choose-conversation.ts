import { randomUUID } from 'node:crypto';
import type { Conversation, HarnessRegistration } from '@reins/harness-sdk';
import { ReinsError } from '../../shared/errors.ts';
import type { ConversationRecord } from '../store/records.ts';

/** The ids of the saved conversations that are this id, or with `isPrefix`, start with it. */
export type FindSaved = (id: string, isPrefix?: boolean) => Promise<string[]>;

/** A shell has none, so starting it again loses nothing. */
export function hasConversations({ command }: HarnessRegistration): boolean {
  return typeof command === 'string';
}

export function newConversation(): Conversation {
  return { kind: 'new', id: randomUUID() };
}

export function recordConversation(
  harness: HarnessRegistration,
  conversation: Conversation,
  now: number,
): ConversationRecord {
  const base = { since: now, saved: false, switchedTo: null, unwatched: false };
  switch (conversation.kind) {
    case 'resume':
      return { ...base, id: conversation.id, saved: true, origin: { kind: 'new' } };
    case 'pick':
      return { ...base, id: null, origin: conversation };
    default:
      return {
        ...base,
        id: harness.provider.create ? conversation.id : null,
        origin: conversation.kind === 'fork' ? { kind: 'fork', from: conversation.from } : { kind: 'new' },
      };
  }
}

/** The conversation that a session was last in. It throws rather than guess, or start an empty one in its place. */
export async function exactConversation(
  harness: HarnessRegistration,
  last: ConversationRecord,
  findSaved: FindSaved,
): Promise<Conversation> {
  if (last.switchedTo !== null) {
    const [id, ...others] = await findSaved(last.switchedTo, true);
    if (id !== undefined && others.length === 0) return { kind: 'resume', id };
    if (last.saved && last.id !== null) {
      throw new ReinsError(
        'conversation-unclear',
        `${harness.label} had left conversation ${last.id} for one that it never named or saved.`,
      );
    }
  }
  if (last.unwatched && last.id !== null) {
    throw new ReinsError(
      'conversation-unclear',
      `${harness.label} ran without hooks, so Reins cannot tell whether it stayed in conversation ${last.id}.`,
    );
  }
  return lastKnownConversation(harness, last, findSaved);
}

export async function lastKnownConversation(
  harness: HarnessRegistration,
  { id, saved, origin, unwatched }: ConversationRecord,
  findSaved: FindSaved,
): Promise<Conversation> {
  const impossible = (why: string) => new ReinsError('cannot-resume', why);
  if (!hasConversations(harness)) return newConversation();
  if (!harness.provider.resume)
    throw impossible(`${harness.label} has no way to reopen an exact conversation.`);

  const isEmpty = harness.transcriptBeforeTurn && !saved && !unwatched;
  if (id !== null && !isEmpty && (harness.transcript?.pattern ? (await findSaved(id)).length > 0 : saved))
    return { kind: 'resume', id };
  if (saved) {
    throw impossible(
      id === null
        ? `${harness.label} never said which conversation this was.`
        : `${harness.label} no longer has conversation ${id}. Its transcript was deleted or moved.`,
    );
  }

  // It never had a turn, so beginning the same way again loses nothing.
  if (origin.kind === 'pick') return { kind: 'pick' };
  const again = id ?? randomUUID();
  return origin.kind === 'fork' ? { kind: 'fork', from: origin.from, id: again } : { kind: 'new', id: again };
}

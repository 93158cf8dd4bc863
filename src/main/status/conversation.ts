import type { HookReading } from '@reins/harness-sdk';
import type { ConversationRecord } from '../store/records.ts';

/** The id of the conversation that the session is in, if that is known. */
export function currentId({ id, switchedTo }: ConversationRecord): string | null {
  return switchedTo === null ? id : null;
}

export function isIn(conversation: ConversationRecord, id: string): boolean {
  return conversation.switchedTo === null ? conversation.id === id : id.startsWith(conversation.switchedTo);
}

/** The latest word of the session's own process wins. */
export function followHook(
  before: ConversationRecord,
  { id, kind }: NonNullable<HookReading['conversation']>,
  at: number,
): ConversationRecord {
  const known = { id, switchedTo: null, unwatched: false };
  if (id === null) return { ...known, since: at, saved: false, origin: { kind: 'new' } };
  if (before.id === id || before.id === null) {
    const since = currentId(before) === id ? before.since : at;
    return { ...before, ...known, since, saved: before.saved || kind === 'saved' };
  }
  const origin =
    kind === 'forked' ? ({ kind: 'fork', from: before.id } as const) : ({ kind: 'new' } as const);
  return { ...known, since: at, saved: kind === 'saved', origin };
}

export function followTitle(before: ConversationRecord, prefix: string, at: number): ConversationRecord {
  // A title from before the last hook is older news than the hook.
  if (at < before.since) return before;
  return { ...before, switchedTo: before.id?.startsWith(prefix) ? null : prefix, unwatched: false };
}

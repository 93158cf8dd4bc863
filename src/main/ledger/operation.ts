import type { WorktreeDetail } from '../worktrees/records.ts';

/* These shapes are stored. Changing one takes a migration. */

/** What each kind of side effect needs, to be carried out and to be reconciled. */
export interface Details {
  launch: {
    conversation: 'new' | 'resume' | 'fork' | 'pick';
    /** What had changed since the launch before it. */
    drift: string[];
    tokenHash: string;
  };
  prompt: {
    text: string;
    asTyped: boolean;
    /** The session that sent it, the time of the usage limit that it follows, or a feature. Without one, it is the user's. */
    origin?: { agent: string } | { limit: number } | { feature: 'checks' | 'goal' | 'loop' };
    /** The CLI gets it on its command line, so nothing is typed. */
    inArgv: boolean;
    /** The launch that it is meant for. Null is whichever runs next. */
    launch: string | null;
    /** How often the user has had it sent again. */
    resends: number;
    /** The terminal's revision and the count of prompts that hooks had told of, just before it was typed. */
    typed: { launch: string; revision: number; prompts: number } | null;
  };
  worktree: WorktreeDetail;
}

export type Kind = keyof Details;

/** `planned` has provably had no effect. Nothing leads from `unconfirmed` back to it but the user's word. */
type OpenState = 'planned' | 'acting' | 'unconfirmed';
type SettledState = 'done' | 'failed' | 'withdrawn';

export interface Operation<Of extends Kind = Kind> {
  id: string;
  /** An action on a worktree belongs to no session, and has the worktree's id here. */
  sessionId: string;
  kind: Of;
  state: OpenState | SettledState;
  /** Why it is in that state, as a sentence for the user. */
  note: string | null;
  createdAt: number;
  actedAt: number | null;
  settledAt: number | null;
  detail: Details[Of];
}

/** A caller's name for one operation, with what was asked for under it. */
export interface Key {
  name: string;
  /** Where the name is unique, beside the operation's kind. */
  scope: string;
  input: object;
}

export interface Intent<Of extends Kind = Kind> extends Pick<Operation<Of>, 'sessionId' | 'kind' | 'detail'> {
  state: 'planned' | 'acting';
  key?: Key | undefined;
}

export function isKind<Of extends Kind>(kind: Of) {
  return (operation: Operation): operation is Operation & Operation<Of> => operation.kind === kind;
}

import * as z from 'zod';
import { consent, id, method, size } from './api-method.ts';
import { CHANGE_SCOPES, MAX_EDITED_LENGTH } from './changes.ts';
import type { Session } from './model.ts';
import type { Sample } from './worktree-api.ts';

/** A file is named by its `key`, which has one character for each byte of its path. `path` is for showing. */
export interface ChangedFile {
  key: string;
  path: string;
  status: 'added' | 'deleted' | 'modified' | 'renamed';
  oldPath: string | null;
  /** Null for a binary file. */
  lines: { added: number; removed: number } | null;
  /** Such as "644 → 755", or "link". */
  note: string | null;
  /** The user has kept it as it is now. */
  kept: boolean;
}

/** Two checkpoints. A call that names them acts on what was shown, or is refused. */
export interface Range {
  from: string;
  to: string;
}

export interface ChangeList extends Range {
  files: ChangedFile[];
  /** What it compares with, or why it may be incomplete. */
  note: string | null;
  /** Files that are too large or unreadable. */
  leftOut: string[];
}

/** A run of lines that was replaced by another. Lines count from 0, and an end is the first line after the run. */
export interface Block {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

export interface Hunk {
  id: string;
  blocks: Block[];
  kept: boolean;
}

export interface FileDiff {
  before: string;
  after: string;
  hunks: Hunk[];
  /** Why there is no text to show. */
  unshown: string | null;
  editable: boolean;
}

/** A turn, or a time that Reins put files back. */
export interface Step {
  id: string;
  kind: 'turn' | 'rewind' | 'revert' | 'undo';
  /** Its own number, or the one that a rewind went back to. */
  turn: number | null;
  /** The start of a turn's prompt, or what was put back. */
  words: string;
  at: number;
  state: 'running' | 'done' | 'interrupted' | 'undone';
  /** Why it has no checkpoint. */
  problem: string | null;
}

export interface RewindFile {
  key: string;
  path: string;
  action: 'restore' | 'recreate' | 'delete';
  /** Why it is left alone. */
  held: string | null;
  /** Even the user cannot choose it. */
  blocked: boolean;
}

export interface RewindPlan {
  /** The turn to go back before, or the step to undo. */
  step: Step;
  files: RewindFile[];
  notes: string[];
  /** Stands for all of the above, and for the content of the files. */
  digest: string;
}

const checkpoint = z.string().regex(/^[0-9a-f]{40}$/);
const key = z.string().min(1).max(4096);
const shown = { id, from: checkpoint, to: checkpoint };
/** With `turn`, it is exactly that turn. Without, the files of the latest turn are shown as they are now. */
const scope = { id, scope: z.enum(CHANGE_SCOPES), turn: z.int().min(1).optional() };
const target = z.union([z.strictObject({ turn: z.int().min(1) }), z.strictObject({ undo: id.nullable() })]);
export type RewindTarget = z.output<typeof target>;

export const CHANGES_API = {
  'changes.steps': method<Step[]>()({ id }),
  /** With `quick`, the folder's latest checkpoint stands for now, if there is one. */
  'changes.list': method<ChangeList>()({ ...scope, quick: z.boolean().default(false) }),
  /** A patch for `git apply`, in base 64. */
  'changes.patch': method<string>()(scope),
  'changes.read': method<FileDiff>()({ ...shown, key }),
  'changes.ignored': method<Sample>()({ id }),
  'changes.keep': method()({ ...shown, keys: z.array(key).min(1), hunk: id.optional() }),
  'changes.revert': method()({ ...shown, key, hunk: id.optional() }),
  'changes.save': method()({ ...shown, key, text: z.string().max(MAX_EDITED_LENGTH) }),
  /** `undo: null` is the latest rewind or revert that has not been undone. */
  'rewind.plan': method<RewindPlan>()({ id, target }),
  /** `seen` is the plan's digest, and `chosen` the held files to include. Gives how many files it changed. */
  'rewind.apply': method<number>()({ id, target, seen: id, chosen: z.array(key).default([]) }),
  /** Goes on in a new worktree of a project on another machine. */
  'sessions.move': method<Session>()({ id, project: id, consent, size: size.optional() }),
};

export interface ChangesEvents {
  /** This session has a new step or checkpoint, or the user has decided on a change. */
  changesChanged: { id: string };
}

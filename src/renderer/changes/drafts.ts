import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { Range } from '../../shared/changes-api.ts';
import { api } from '../host/connection.ts';
import { showNote } from '../ui/toasts.tsx';

export interface Comment {
  sessionId: string;
  path: string;
  side: 'old' | 'new';
  /** Counted from 0. */
  line: number;
  code: string;
  text: string;
}

export interface Edit extends Range {
  key: string;
  path: string;
  text: string;
}

interface Drafts {
  comments: Comment[];
  /** By session. */
  edits: Record<string, Edit | undefined>;
  split: boolean;
}

/** What the user has typed outlives the panel, and a reload. */
export const useDrafts = create<Drafts>()(
  persist((): Drafts => ({ comments: [], edits: {}, split: false }), {
    name: 'reins-review',
    storage: createJSONStorage(() => sessionStorage),
  }),
);

export function replaceComment(old: Comment | undefined, next: Comment | undefined): void {
  useDrafts.setState(({ comments }) => ({
    comments: (old ? comments.map((each) => (each === old ? next : each)) : [...comments, next]).flatMap(
      (each) => each ?? [],
    ),
  }));
}

export function setEdit(sessionId: string, edit: Edit | undefined): void {
  useDrafts.setState(({ edits }) => ({ edits: { ...edits, [sessionId]: edit } }));
}

export const placeOf = ({ path, line, side }: Comment) =>
  `${path}:${line + 1}${side === 'old' ? ' (removed)' : ''}`;

/** Once the host has the prompt, its queue and the inbox look after it. */
export async function sendComments(id: string, comments: readonly Comment[]): Promise<void> {
  const parts = comments.map((comment) => `${placeOf(comment)}\n> ${comment.code}\n${comment.text.trim()}`);
  const text = ['Please address these comments on your changes.', ...parts].join('\n\n');
  const delivery = await api.call('sessions.send', { id, text });
  for (const comment of comments) replaceComment(comment, undefined);
  showNote(
    delivery.outcome === 'delivered' ? 'The comments were sent.' : `The comments wait. ${delivery.reason}`,
  );
}

import type { RewindFile, Step } from './changes-api.ts';

export const CHANGE_SCOPES = ['turn', 'reviewed', 'session', 'base'] as const;
export type ChangeScope = (typeof CHANGE_SCOPES)[number];

export const MAX_FILE_MB = 10;
export const MAX_EDITED_LENGTH = 1_000_000;

export const FILES_ONLY =
  'This restores files and nothing else. The conversation, commits and whatever commands did elsewhere stay as they are.';

export const REWIND_VERBS: Record<RewindFile['action'], string> = {
  restore: 'Restore',
  recreate: 'Bring back',
  delete: 'Delete',
};

export function nameOfStep({ kind, turn }: Step): string {
  return { turn: `Turn ${turn}`, rewind: `Rewind to before turn ${turn}`, revert: 'Revert', undo: 'Undo' }[
    kind
  ];
}

/** Each line keeps its ending, so joining them gives the text back. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

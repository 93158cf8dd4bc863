import { create } from 'zustand';

export type RenamePlace = 'sidebar' | 'pane';

interface Question {
  serial: number;
  title: string;
  body: string;
  /** The last one is the main choice. Cancel is always offered too. */
  choices: readonly { id: string; label: string; danger?: boolean }[];
  answer(id: string | null): void;
}

interface Overlays {
  dialog:
    | 'palette'
    | 'settings'
    | 'add-project'
    | 'inbox'
    | 'board'
    | 'history'
    | 'usage'
    | 'hand-off'
    | 'prompts'
    | 'rewind'
    | 'move'
    | 'worktrees'
    | 'suggest'
    | 'goal'
    | 'loop'
    | 'schedules'
    | 'evals'
    | null;
  /** The session that the dialog is about, if it is about one. */
  about: string | null;
  /** Asked one at a time, in order. */
  questions: readonly Question[];
  /** A session or project, and which of the places that show its name is the field. */
  renaming: { id: string; place: RenamePlace } | null;
  /** The session whose find bar is open. */
  finding: string | null;
  /** A host's question is on show. */
  loggingIn: boolean;
}

export const useOverlays = create<Overlays>(() => ({
  dialog: null,
  about: null,
  questions: [],
  renaming: null,
  finding: null,
  loggingIn: false,
}));

/** While this holds, no terminal may take the keyboard. */
export function isCovered({ dialog, questions, renaming, loggingIn }: Overlays): boolean {
  return dialog !== null || questions.length > 0 || renaming !== null || loggingIn;
}

export function openDialog(dialog: Overlays['dialog'], about: string | null = null): void {
  useOverlays.setState({ dialog, about });
}

export function closeDialog(): void {
  openDialog(null);
}

let asked = 0;

/** Resolves with the id of the user's choice, or with null for Cancel. */
export function ask<const Id extends string>(
  title: string,
  body: string,
  choices: readonly { id: Id; label: string; danger?: boolean }[],
): Promise<Id | null> {
  return new Promise((resolve) => {
    const question: Question = {
      serial: ++asked,
      title,
      body,
      choices,
      answer(id) {
        useOverlays.setState(({ questions }) => ({
          questions: questions.filter((each) => each !== question),
        }));
        resolve(id as Id | null);
      },
    };
    useOverlays.setState(({ questions }) => ({ questions: [...questions, question] }));
  });
}

export async function confirmDanger(title: string, body: string, label: string): Promise<boolean> {
  return (await ask(title, body, [{ id: 'yes', label, danger: true }])) !== null;
}

import type { LucideIcon } from 'lucide-react';
import type { Project, Session } from '../../shared/model.ts';
import type { RenamePlace } from '../ui/overlays.ts';

/** What a command acts on: the row or pane whose menu it came from, or else the focused pane. */
export interface Target {
  paneId: string;
  session: Session | undefined;
  project: Project | undefined;
  place: RenamePlace;
}

export interface Command {
  title: string;
  icon: LucideIcon;
  /** Of its default shortcut. See `isShortcut` for the modifiers. C and V belong to the terminal. */
  key?: string;
  danger?: boolean;
  /** Gives the action, or nothing where the command does not apply. */
  action(target: Target): (() => unknown) | false | undefined;
}

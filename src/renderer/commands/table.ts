import { APP_COMMANDS, NAVIGATION_COMMANDS } from './app-commands.ts';
import type { Command } from './command.ts';
import { PANE_COMMANDS } from './pane-commands.ts';
import { SESSION_COMMANDS } from './session-commands.ts';

const TABLE = { ...NAVIGATION_COMMANDS, ...SESSION_COMMANDS, ...PANE_COMMANDS, ...APP_COMMANDS };

export type CommandId = keyof typeof TABLE;

/** The one table behind shortcuts, the palette, menus and buttons. */
export const COMMANDS: Record<CommandId, Command> = TABLE;
export const COMMAND_IDS = Object.keys(TABLE) as CommandId[];

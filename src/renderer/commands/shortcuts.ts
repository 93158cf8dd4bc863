import type { Settings } from '../../shared/settings.ts';
import { isDesktop } from '../host/connection.ts';
import { useHost } from '../host/host-store.ts';
import { defaultChord, describeChord, isShortcut, pressedChord } from './keys.ts';
import { COMMAND_IDS, COMMANDS, type CommandId } from './table.ts';

const platform = { mac: /Mac|iPhone|iPad/.test(navigator.userAgent), browser: !isDesktop };

/** The user's own, or else the default, unless the user has given that to another command. Empty for none. */
export function chordOf(id: CommandId, chosen: Settings['shortcuts']): string {
  const { key } = COMMANDS[id];
  const usual = key === undefined ? '' : defaultChord(key, platform);
  return chosen[id] ?? (COMMAND_IDS.some((other) => chosen[other] === usual) ? '' : usual);
}

export function useShortcut(id: CommandId): string {
  return describeChord(
    useHost(({ settings }) => chordOf(id, settings.shortcuts)),
    platform,
  );
}

/** A tooltip. */
export const withShortcut = (label: string, shortcut: string) =>
  shortcut ? `${label} (${shortcut})` : label;

export function commandPressed(event: KeyboardEvent): CommandId | undefined {
  // Windows reports AltGr as Ctrl and Alt, and it types a character.
  if (event.getModifierState('AltGraph') && !platform.mac) return undefined;
  const chosen = useHost.getState().settings.shortcuts;
  const pressed = pressedChord(event);
  return (
    COMMAND_IDS.find((id) => chosen[id] === pressed) ??
    COMMAND_IDS.find((id) => {
      const { key } = COMMANDS[id];
      return key !== undefined && chosen[id] === undefined && isShortcut(event, key, platform);
    })
  );
}

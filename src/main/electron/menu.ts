import { Menu } from 'electron';
import type { ApiEvents } from '../../shared/api.ts';

type Command = ApiEvents['command'];

/**
 * Only macOS gets a menu, which copy, paste and quit need there. Elsewhere a menu's keys would be taken from
 * terminal programs, and the palette has every command.
 */
export function setMenu(run: (command: Command) => void): void {
  if (process.platform !== 'darwin') {
    Menu.setApplicationMenu(null);
    return;
  }
  const item = (label: string, name: Command['name']) => ({ label, click: () => run({ name }) });
  const separator = { type: 'separator' } as const;
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      {
        role: 'appMenu',
        submenu: [
          { role: 'about' },
          item('Settings…', 'settings'),
          separator,
          { role: 'hide' },
          { role: 'hideOthers' },
          separator,
          item('Stop All and Quit…', 'stop-all-and-quit'),
          { role: 'quit' },
        ],
      },
      {
        label: 'File',
        submenu: [
          item('New Session', 'new-session'),
          item('Add Project…', 'add-project'),
          item('Command Palette', 'palette'),
        ],
      },
      { role: 'editMenu' },
      { role: 'windowMenu' },
    ]),
  );
}

import { type IpcMainEvent, ipcMain } from 'electron';
import { IPC_CHANNEL } from '../../shared/bridge.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Connection } from '../api/connection.ts';
import type { Credentials } from '../api/gate.ts';
import type { Host } from '../compose.ts';
import { APP_ORIGIN } from './app-page.ts';
import type { MainWindow } from './main-window.ts';

/** Every message passes the gate. Each loaded page is one connection, so a reload lets go of its views. */
export function serveIpc(starting: Promise<Host>, mainWindow: MainWindow): void {
  let connection: Connection | undefined;

  const open = (host: Host, credentials: Credentials, { sender }: IpcMainEvent): Connection => {
    const opened = host.connect(credentials, (message) => sender.send(IPC_CHANNEL, message));
    const close = () => {
      sender.off('did-navigate', close).off('render-process-gone', close).off('destroyed', close);
      opened.close();
      if (connection === opened) connection = undefined;
    };
    sender.on('did-navigate', close).on('render-process-gone', close).on('destroyed', close);
    return opened;
  };

  ipcMain.on(IPC_CHANNEL, async (event, message: unknown) => {
    const frame = event.senderFrame;
    const credentials: Credentials = {
      via: 'window',
      isOurTopFrame: frame !== null && frame === mainWindow.window?.webContents.mainFrame,
      origin: frame?.origin ?? '',
      appOrigin: APP_ORIGIN,
    };
    const host = await starting;
    if (!frame || frame.isDestroyed()) return;
    try {
      host.gate.admit(credentials);
    } catch (error) {
      const { id } = (message ?? {}) as { id?: unknown };
      return event.reply(IPC_CHANNEL, { id, error: { code: 'refused', message: messageOf(error) } });
    }
    connection ??= open(host, credentials, event);
    connection.receive(message);
  });
}

import { create } from 'zustand';
import { messageOf } from '../../shared/errors.ts';
import { listenForCommands } from '../commands/run.ts';
import { api, connection } from '../host/connection.ts';
import { useHost, waitingSessions, watchHost } from '../host/host-store.ts';
import { adoptLayout, closePanesOfRemovedSessions } from '../layout/layout-store.ts';
import { followTheme } from './theme.ts';

export const useStart = create<{ ready: boolean; error: string | null }>(() => ({
  ready: false,
  error: null,
}));

function showWaitingInTitle(): void {
  const count = waitingSessions(useHost.getState()).length;
  const title = count > 0 ? `(${count}) Reins` : 'Reins';
  if (document.title !== title) document.title = title;
}

async function load(): Promise<void> {
  if (useStart.getState().ready) {
    await watchHost();
    return closePanesOfRemovedSessions();
  }
  const [layout] = await Promise.all([api.call('layout.get', {}), watchHost()]);
  adoptLayout(layout);
  followTheme();
  listenForCommands();
  showWaitingInTitle();
  useHost.subscribe(showWaitingInTitle);
}

/** Loads the state each time the connection opens. */
export function start(): void {
  const loadIfOpen = () => {
    if (connection.getState() !== 'open') return;
    load().then(
      () => useStart.setState({ ready: true, error: null }),
      (error) => useStart.setState({ error: messageOf(error) }),
    );
  };
  connection.subscribe(loadIfOpen);
  loadIfOpen();
}

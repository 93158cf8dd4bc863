import { api } from '../host/connection.ts';
import { showNote } from '../ui/toasts.tsx';

export async function installCommand(): Promise<void> {
  const { path, isOnPath } = await api.call('desktop.installCommand', {});
  showNote(
    `The command is installed as ${path}.${isOnPath ? '' : ' Add that folder to your PATH to use it.'}`,
  );
}

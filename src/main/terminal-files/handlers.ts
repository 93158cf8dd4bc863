import { ReinsError } from '../../shared/errors.ts';
import type { TERMINAL_API } from '../../shared/terminal-api.ts';
import type { Handlers } from '../api/connection.ts';
import type { StateSources } from '../api/state-feed.ts';
import type { Machines } from '../machines/machines.ts';
import type { Session } from '../sessions/session.ts';
import type { Leftovers } from '../tmux/leftovers.ts';
import { editorCommand, startEditor } from './editor.ts';
import { currentFolder, findFiles } from './find-files.ts';
import { pastedFolder, saveFile } from './save-file.ts';

export function createTerminalFileHandlers(
  { projects, sessions, settings }: StateSources,
  machines: Machines,
  leftovers: Leftovers,
): Pick<Handlers, keyof typeof TERMINAL_API> {
  const machineOf = ({ record }: Session) => machines.get(record.launch.remote?.host ?? null);

  async function filesFor(session: Session, paths: string[]): Promise<(string | null)[]> {
    const { cwd, projectId, launch } = session.record;
    const machine = machineOf(session);
    const current = await currentFolder(machine, launch.pid);
    return findFiles(machine, paths, [current ?? cwd, cwd, projects.get(projectId).path]);
  }

  sessions.removed.on((session) => {
    const { remote } = session.record.launch;
    // On this machine they go with the session's folder.
    if (remote) leftovers.add({ remote: { ...remote, folder: pastedFolder(session) } });
  });

  return {
    'terminal.findFiles': ({ id, paths }) => filesFor(sessions.get(id), paths),
    'terminal.openFile': async ({ id, path, line = 1, column = 1 }) => {
      const session = sessions.get(id);
      const [file] = await filesFor(session, [path]);
      if (!file) throw new ReinsError('not-found', `There is no file at ${path}.`);
      const place = { host: machineOf(session).host, file, line, column };
      const { local } = machines;
      await startEditor(local, await editorCommand(local, settings.value.editor, place));
    },
    'terminal.saveFile': async ({ id, name, base64 }) => {
      const session = sessions.get(id);
      const machine = await machines.reach(machineOf(session).host);
      return saveFile(machine, session, name, Buffer.from(base64, 'base64'));
    },
  };
}

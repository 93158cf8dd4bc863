import { lstatSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { ReinsError } from '../../shared/errors.ts';
import { IS_WINDOWS } from './platform.ts';

/** A socket's whole path must fit in 104 bytes on macOS. This leaves room for the longest name. */
const MAX_SOCKET_FOLDER_BYTES = 80;

export interface DataFolder {
  root: string;
  database: string;
  settings: string;
  /** One private folder for each session. */
  sessions: string;
  /** One folder for each harness, for files that outlive a launch. */
  harnesses: string;
  packs: string;
  sockets: string;
  hostSocket: string;
}

export function locateDataFolder(env: NodeJS.ProcessEnv = process.env): DataFolder {
  const root = resolve(env.REINS_HOME || defaultRoot(env));
  let sockets = join(root, 'run');
  if (!IS_WINDOWS && Buffer.byteLength(sockets) > MAX_SOCKET_FOLDER_BYTES) {
    // Imported, it would add 4 ms to every command.
    const { createHash } = process.getBuiltinModule('node:crypto');
    // Not TMPDIR, which differs between a desktop launch and a terminal.
    sockets = `/tmp/reins-${createHash('sha256').update(root).digest('hex').slice(0, 16)}`;
  }
  return {
    root,
    database: join(root, 'reins.db'),
    settings: join(root, 'settings.json'),
    sessions: join(root, 'sessions'),
    harnesses: join(root, 'harnesses'),
    packs: join(root, 'packs'),
    sockets,
    hostSocket: join(sockets, 'host.sock'),
  };
}

function defaultRoot(env: NodeJS.ProcessEnv): string {
  if (IS_WINDOWS) return join(env.LOCALAPPDATA || homedir(), 'Reins', 'data');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'Reins');
  return join(env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'reins');
}

/** Whoever can enter the sockets folder can run commands as the user, so hosts and clients both check it. */
export function prepareDataFolder(data: DataFolder): void {
  try {
    for (const folder of [data.sessions, data.sockets]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new ReinsError(
      'refused',
      `Reins cannot use ${data.root} as its data folder (${code}). Check REINS_HOME.`,
    );
  }
  // Windows has no such modes, and keeps a user's folders private by default.
  if (IS_WINDOWS) return;
  const stat = lstatSync(data.sockets);
  if (!stat.isDirectory() || stat.uid !== process.getuid?.() || (stat.mode & 0o077) !== 0) {
    throw new ReinsError('refused', `${data.sockets} must be a folder that you own, with mode 0700.`);
  }
}

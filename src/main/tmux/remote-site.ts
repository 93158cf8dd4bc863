import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isDisconnection } from '../../shared/errors.ts';
import type { Site } from '../launch/site.ts';
import { runScript } from '../machines/machine.ts';
import { requireTmux } from '../machines/tmux-version.ts';
import type { RemoteSessions } from './remote-sessions.ts';
import { type PackFile, startScript } from './scripts.ts';

const PACKS_FOLDER = 'packs';
const START_LIMIT_MS = 30_000;
/** Staging is given up below this many bytes a millisecond. */
const SLOWEST_UPLOAD = 20;

function readPacks(from: string, copies: readonly string[], to: string): PackFile[] {
  return copies
    .flatMap((copy) => readdirSync(join(from, copy), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => ({
      path: join(to, relative(from, path)),
      content: readFileSync(path),
      isProgram: (statSync(path).mode & 0o100) !== 0,
    }));
}

export function remoteSite(host: string, remotes: RemoteSessions): Site {
  const { data, keepers, machines } = remotes.parts;
  const machine = machines.remote(host);
  return {
    async place({ folder: { sessionId }, launchId, harnessId, wantsTools }) {
      const [tmux, tunnel] = await Promise.all([
        requireTmux(machine),
        wantsTools ? remotes.openTunnel(machine) : undefined,
      ]);
      const root = remotes.root(machine);
      const window = `${sessionId}-${launchId}`;
      const folder = join(root, 'launches', window);
      const toolsPort = tunnel && 'port' in tunnel ? tunnel.port : null;
      return {
        folder,
        dataFolder: join(root, 'harnesses', harnessId),
        packsFolder: join(folder, PACKS_FOLDER),
        callback: tunnel && ('port' in tunnel ? { url: `http://127.0.0.1:${tunnel.port}` } : tunnel),
        remote: { host, folder, tmux, server: `reins-${remotes.installation}`, window, toolsPort },
      };
    },

    async start(session, keeper, request) {
      const { remote, packs } = session.record.launch;
      if (!remote) throw new Error('The launch was not placed on a host.');
      const packFiles = readPacks(data.packs, packs, join(remote.folder, PACKS_FOLDER));
      const input = startScript(remote, request, packFiles, keepers.palette);
      const timeoutMs = START_LIMIT_MS + Math.round(input.length / SLOWEST_UPLOAD);
      // Only the host can say whether a start that was cut off has happened, and following it asks.
      await runScript(machine, 'exec /bin/sh -s', [], { input, timeoutMs }).catch((error) => {
        if (!isDisconnection(error)) throw error;
      });
      const { size, reviveFrom } = request;
      return remotes.follow(session, remote, keeper, { size, reviveFrom, isNew: true });
    },
  };
}

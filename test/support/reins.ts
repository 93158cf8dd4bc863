import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { sessionRows } from '../../src/main/cli/session-commands.ts';
import { locateDataFolder } from '../../src/main/system/data-folder.ts';
import { connectToHost } from '../../src/main/system/host-client.ts';
import { REINS } from './paths.ts';
import { until } from './until.ts';

const WAIT_SECONDS = 45;

/** Drives the `reins` command from the folder `cwd`. Later changes to `env` apply to later commands. */
export function reinsDriver(cwd, env, program = REINS) {
  const start = (args) => spawn(program, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });

  /** Gives `{ code, stdout, stderr }`, whatever the exit code. */
  async function attempt(...args) {
    const child = start(args);
    const [[code], stdout, stderr] = await Promise.all([
      once(child, 'exit'),
      text(child.stdout),
      text(child.stderr),
    ]);
    return { code, stdout, stderr };
  }

  /** Gives the output, or throws if the command fails. */
  async function reins(...args) {
    const { code, stdout, stderr } = await attempt(...args);
    if (code !== 0) throw new Error(`reins ${args.join(' ').slice(0, 200)} exited with ${code}: ${stderr}`);
    return stdout.trimEnd();
  }

  /** Asks a running host directly, and else runs `command`. A process for each poll would take half a core. */
  async function quickly(ask, command) {
    const host = await connectToHost(locateDataFolder(env)).catch(() => undefined);
    return host
      ? ask(host.rpc)
          .finally(() => host.socket.end())
          .catch(command)
      : command();
  }

  const ls = async () => JSON.parse(await reins('ls', '--json'));
  const sessions = () => quickly(async (api) => sessionRows(await api.call('state.get', {})), ls);

  return Object.assign(reins, {
    attempt,
    ls,
    status: async () => JSON.parse(await reins('status', '--json')),
    session: async (id) => (await sessions()).find((session) => session.id === id),
    /** Gives the new session's id. */
    run: (profile, ...flags) => reins('run', profile, ...flags),
    send: (id, prompt) => reins('send', id, '--', prompt),
    read: (id, ...flags) =>
      flags.length > 0
        ? reins('read', id, ...flags)
        : quickly(
            async (api) => (await api.call('sessions.read', { id })).trimEnd(),
            () => reins('read', id),
          ),
    /** The open items. */
    inbox: () =>
      quickly(
        async (api) => (await api.call('inbox.list', {})).items,
        async () => JSON.parse(await reins('inbox', '--json')),
      ),
    wait: (id, states) => reins('wait', id, '--for', states, '--timeout', String(WAIT_SECONDS)),

    /** Starts `reins serve` and gives the address it prints, token included. */
    async serve() {
      const child = start(['serve', '--port', '0']);
      let output = '';
      for (const stream of [child.stdout, child.stderr])
        stream.on('data', (chunk) => {
          output += chunk;
        });
      return until('reins serve to print its address', () => {
        const address = /(http:\/\/\S+)\s/.exec(output)?.[1];
        if (!address && child.exitCode) throw new Error(`reins serve failed: ${output}`);
        return address;
      });
    },
  });
}

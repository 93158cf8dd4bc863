import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { locateDataFolder } from '../../../src/main/system/data-folder.ts';
import { connectToHost } from '../../../src/main/system/host-client.ts';
import { until } from '../../support/until.ts';

/** Puts the fake CLI in `~/bin`, which is on no PATH yet. */
export function installFakeAgent(world) {
  world.write(
    'bin/claude',
    `#!/bin/sh\nexec '${process.execPath}' '${import.meta.dirname}/cli.mjs' "$@"\n`,
    0o755,
  );
  world.env.FAKE_SOCKETS = world.dataFolder;
}

/** Remote control of the fake CLI in one session. Its methods are the `actions` of `cli.mjs`. */
export function fakeAgent(world, id) {
  const call = async (request) => {
    const socket = connect(join(world.dataFolder, `fake-${id}`)).end(JSON.stringify(request));
    return { result: JSON.parse(await text(socket)) };
  };
  const act = async (...request) =>
    (await until('the fake agent', () => call(request).catch(() => null))).result;
  const own = { id, session: () => world.reins.session(id), state: async () => (await own.session()).state };
  // Not `then`, or awaiting the agent would call it.
  return new Proxy(own, {
    get: (_, name) => own[name] ?? (name === 'then' ? undefined : act.bind(null, name)),
  });
}

export const hostApi = async (world) => (await connectToHost(locateDataFolder(world.env))).rpc;

/** Takes the real CLIs off the world's PATH, and puts the fake one there. */
export function useOnlyFakeAgent(world) {
  installFakeAgent(world);
  world.write('.profile', 'PATH="$HOME/bin:/usr/bin:/bin"\n');
  world.env.PATH = `${world.home}/bin:${world.env.PATH.replace(`${world.clis}:`, '')}`;
}

export function installRemoteFakeAgent(remote) {
  remote.write('fake.mjs', readFileSync(join(import.meta.dirname, 'cli.mjs')));
  remote.write('bin/claude', '#!/bin/sh\nFAKE_SOCKETS=$HOME exec node "$HOME/fake.mjs" "$@"\n', 0o755);
}

/** What Reins has left on the host: launch folders, tmux servers and agents. */
export const leftoversOn = (remote) =>
  remote.sh('ls .local/state/reins/*/launches; ps -eo args | grep -e "[-]L reins-" -e "[f]ake.mjs"; true');

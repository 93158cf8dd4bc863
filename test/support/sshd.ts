import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { LIVE_CLIS } from './paths.ts';
import { accountFiles, HOME, homeFiles, PASSWORD, PROJECT, TOOLS, UID, USER } from './remote-user.ts';
import { findProgram, requires } from './requires.ts';
import { startProxy } from './tcp-proxy.ts';
import { until } from './until.ts';

const HOST = 'box';
const NODE_PREFIX = join(process.execPath, '../..');
/** Where the server's own files are, as it sees them. */
const SERVER = '/home/server';

/** Runs as the first process of new mount and pid namespaces, so none of it shows outside. */
const BOOT = `set -e
cd "$1"; clis=$2; node=$3; shift 3
mount --bind "$clis" .${TOOLS}/node_modules
mount --bind "$node" .${TOOLS}/node
for name in passwd group shadow pam.d/sshd; do mount --bind .${SERVER}/$name /etc/$name; done
for program; do for file in /usr/local/bin/$program /usr/bin/$program; do
  if [ -e $file ]; then mount --bind /dev/null $file; fi
done; done
mount -t tmpfs -o mode=755 none /run
mkdir /run/sshd
mount --rbind home /home
mount -t tmpfs none /tmp
cd /
exec /usr/sbin/sshd -D -e -f ${SERVER}/sshd_config`;

const serverConfig = (port, extra) => `${extra.join('\n')}
ListenAddress 127.0.0.1:${port}
HostKey ${SERVER}/host_key
PidFile none
UsePAM yes
PrintMotd no
PrintLastLog no
AllowUsers ${USER}
`;

/** The last block sends every name to this server, so that no test can reach another. */
const clientConfig = (folder, port, extra) => `${extra.join('\n')}
Host ${HOST}
Host *
  HostName 127.0.0.1
  Port ${port}
  User ${USER}
  IdentityFile ${folder}/key
  IdentitiesOnly yes
  IdentityAgent none
  UserKnownHostsFile ${folder}/known_hosts
  GlobalKnownHostsFile /dev/null
  KexAlgorithms curve25519-sha256
`;

function newKey(path) {
  rmSync(path, { force: true });
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', '', '-f', path]);
  return readFileSync(`${path}.pub`, 'utf8');
}

/**
 * Another machine, which the world's `ssh` knows as `box`: a real sshd with its own users, processes, `/home`
 * and `/tmp`. Call it before the world's host starts. It ends with the world.
 *
 * - `shell`: the login shell. `noisy`: its rc files print, even when it is not interactive.
 * - `server`, `client`: lines that go first in `sshd_config` and in the user's ssh config.
 * - `known`: whether the user has the host's key already. `without`: system programs to hide.
 */
export async function startRemote(runner, world, options = {}) {
  const { shell = 'bash', noisy = false, server = [], client = [], known = true, without = [] } = options;
  requires(runner, 'ssh', '/usr/sbin/sshd', 'tmux', 'unshare', 'setpriv', shell);
  runner.skip(process.getuid() !== 0, 'This test needs root, to give an sshd a user of its own.');

  const disk = mkdtempSync(join(tmpdir(), 'remote-'));
  const proxy = await startProxy();
  let log = '';
  let machine;

  /** Where this side can reach a path under the remote `/home`. */
  const local = (path) => join(disk, path.startsWith('/') ? path : join(HOME, path));

  function put(path, content, mode) {
    mkdirSync(dirname(local(path)), { recursive: true });
    const isText = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(local(path), isText ? content : JSON.stringify(content), { mode });
  }
  const giveToUser = () => execFileSync('chown', ['-hR', `${UID}:${UID}`, local(HOME)]);

  /** Every pid namespace starts at 1, and the first child of `unshare` is that process. */
  const initPid = () => readFileSync(`/proc/${machine.pid}/task/${machine.pid}/children`, 'utf8').trim();

  async function powerOn() {
    const namespaces = ['unshare', '--mount', '--pid', '--mount-proc', '--kill-child'];
    const boot = ['sh', '-c', BOOT, 'sh', disk, dirname(LIVE_CLIS), NODE_PREFIX, 'node', ...without];
    const from = log.length;
    machine = spawn('setpriv', ['--pdeathsig', 'KILL', ...namespaces, ...boot], {
      env: { PATH: '/usr/sbin:/usr/bin:/sbin:/bin' },
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    machine.stderr.on('data', (chunk) => {
      log += chunk;
    });
    await until('sshd to listen', () => {
      if (machine.exitCode !== null) throw new Error(`sshd did not start: ${log}`);
      return log.includes('Server listening', from);
    });
  }

  async function powerOff() {
    if (machine?.exitCode !== null || machine.signalCode !== null) return;
    process.kill(Number(initPid()), 'SIGKILL');
    await once(machine, 'exit');
  }

  async function reboot() {
    await powerOff();
    await powerOn();
  }

  /** Runs `sh` text there as the user, without ssh, so it works while the link is cut. */
  function sh(script, ...args) {
    const enter = ['-t', initPid(), '-m', '-p', '-S', UID, '-G', UID].map(String);
    return execFileSync('nsenter', [...enter, 'sh', '-c', `cd; ${script}`, 'sh', ...args], {
      env: { HOME, PATH: '/usr/bin:/bin', LANG: 'C.UTF-8' },
      encoding: 'utf8',
    }).trimEnd();
  }

  world.onDispose(async () => {
    proxy.close();
    await powerOff();
    rmSync(disk, { recursive: true, force: true, maxRetries: 3 });
  });

  for (const name of ['node', 'node_modules']) put(`${TOOLS}/${name}/.keep`, '');
  put(`${SERVER}/sshd_config`, serverConfig(proxy.targetPort, server));
  for (const [name, text] of Object.entries(accountFiles(findProgram(shell)))) put(`${SERVER}/${name}`, text);
  for (const [name, content] of Object.entries(homeFiles(world.model.url, shell, noisy))) put(name, content);
  const hostKey = newKey(local(`${SERVER}/host_key`));

  const sshFolder = join(world.home, '.ssh');
  const config = world.write('.ssh/config', clientConfig(sshFolder, proxy.port, client));
  world.write('.ssh/known_hosts', known ? `[127.0.0.1]:${proxy.port} ${hostKey}` : '');
  put('.ssh/authorized_keys', newKey(join(sshFolder, 'key')));
  // ssh finds the user's config through the passwd entry, whatever HOME says.
  const ssh = world.write(
    'ssh-bin/ssh',
    `#!/bin/sh\nexec ${findProgram('ssh')} -F '${config}' "$@"\n`,
    0o755,
  );
  world.env.PATH = `${dirname(ssh)}:${world.env.PATH}`;

  chmodSync(local(HOME), 0o700);
  giveToUser();
  await powerOn();
  sh('git init --quiet --initial-branch=main project');

  return {
    host: HOST,
    home: HOME,
    project: PROJECT,
    /** What `reins project add` takes. */
    address: `${HOST}:${PROJECT}`,
    password: PASSWORD,
    proxy,
    local,
    sh,
    /** Writes one of the user's files, an object as JSON, and gives its remote path. `bin/` is on the PATH. */
    write(name, content, mode = 0o644) {
      put(name, content, mode);
      giveToUser();
      return join(HOME, name);
    },
    log: () => log,
    logins: () => log.match(/^Accepted /gm)?.length ?? 0,
    /** Ends every process at once and empties `/tmp`. The home stays. */
    reboot,
    async changeHostKey() {
      newKey(local(`${SERVER}/host_key`));
      await reboot();
    },
  };
}

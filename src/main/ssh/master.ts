import { rmSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { basename, dirname } from 'node:path';
import type { Machine } from '../machines/machine.ts';
import type { Env } from '../system/session-env.ts';
import { startProcess } from '../system/start-process.ts';
import { listenForQuestions, type OpenQuestion } from './askpass.ts';
import { CHANGED_KEY, explainFailure, type LoginFailure } from './failures.ts';

const CONNECT_TIMEOUT_S = 10;
const HELLO_LIMIT_MS = 5000;
/** With every question, and a ProxyCommand that opens a browser. */
const LOGIN_LIMIT_MS = 300_000;
const MAX_LOG_LENGTH = 200_000;

/** These come before the user's config, so they win. Whatever says how to reach the host is left to the user. */
const OPTIONS = [
  'ControlMaster=yes',
  // Long enough to restart or update the app without a second login.
  'ControlPersist=10m',
  // A link that stalls is given up after 15 seconds.
  'ServerAliveInterval=5',
  'ServerAliveCountMax=2',
  'ClearAllForwardings=yes',
  'PermitLocalCommand=no',
  'RemoteCommand=none',
];

/** How to reach a connection that is up, and never make another: the user's config is not even read. */
export function throughMaster(socket: string): string[] {
  return ['-F', '/dev/null', '-S', socket.replaceAll('%', '%%'), '-o', 'ProxyCommand=false'];
}

/** A connection to the master's socket, which closes when the master ends. Nothing, if none answers there. */
export function watchMaster(socket: string): Promise<Socket | undefined> {
  return new Promise((resolve) => {
    const watch = connect(socket).setTimeout(HELLO_LIMIT_MS, () => watch.destroy());
    watch.on('data', () => resolve(watch.setTimeout(0)));
    watch.on('error', () => {}).on('close', () => resolve(undefined));
  });
}

export interface Login {
  host: string;
  socket: string;
  local: Machine;
  env: Env;
  cancelled: AbortSignal;
  show(question: OpenQuestion | undefined): void;
}

/** Options that depend on what the user's config says for this host. */
async function adjustments({ local, env }: Login, destination: string): Promise<string[]> {
  const config = (await local.run(['ssh', '-G', '--', destination], { env })).stdout.toString();
  return [
    // `no` would let a changed key through.
    ...(/^stricthostkeychecking (false|no)$/m.test(config) ? ['StrictHostKeyChecking=accept-new'] : []),
    ...(/^connecttimeout \d/m.test(config) ? [] : [`ConnectTimeout=${CONNECT_TIMEOUT_S}`]),
  ];
}

/** Logs in, and leaves a master in the background that outlives this process. */
export async function startMaster(login: Login): Promise<LoginFailure | undefined> {
  const { host, socket, env, cancelled } = login;
  const destination = host.replace(/[[\]]/g, '');
  const options = [...OPTIONS, ...(await adjustments(login, destination))].flatMap((each) => ['-o', each]);
  rmSync(socket, { force: true });
  const questions = await listenForQuestions(socket, login.show);
  // Without -v, ssh hides why a jump host failed. It binds a longer name first, which fits only if relative.
  const ssh = startProcess(['ssh', '-vfNT', '-S', `./${basename(socket)}`, ...options, '--', destination], {
    cwd: dirname(socket),
    env: { ...env, ...questions.env },
  });
  let log = '';
  const record = (chunk: string) => {
    log = (log + chunk).slice(-MAX_LOG_LENGTH);
    // A jump host gets none of our options, and may be set to carry on.
    if (log.includes(CHANGED_KEY) && log.includes('Offending')) ssh.kill();
  };
  ssh.stderr.on('data', record);
  ssh.stdout.resume();
  ssh.stdin.end();
  const stop = AbortSignal.any([cancelled, AbortSignal.timeout(LOGIN_LIMIT_MS)]);
  stop.addEventListener('abort', ssh.kill);
  if (stop.aborted) ssh.kill();

  const code = await ssh.exited;
  questions.close();
  // What it printed last may be read just after its exit.
  if (code !== 0) await Promise.race([ssh.ended, new Promise((resolve) => setTimeout(resolve, 100))]);
  ssh.stderr.off('data', record);
  stop.removeEventListener('abort', ssh.kill);
  if (code === 0) return undefined;
  if (cancelled.aborted) return { kind: 'final', message: `The login to ${host} was cancelled.` };
  if (stop.aborted) return { kind: 'final', message: `The login to ${host} did not finish in time.` };
  if (code === 127) return { kind: 'final', message: 'There is no "ssh" on your PATH. Install OpenSSH.' };
  return explainFailure(host, log);
}

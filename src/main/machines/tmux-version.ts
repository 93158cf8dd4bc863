import { ReinsError } from '../../shared/errors.ts';
import type { Machine } from './machine.ts';

const OLDEST = { major: 3, minor: 2 };

/** The stamp of the tmux that last passed on each machine. */
const passed = new WeakMap<Machine, string>();

/** The path of a tmux that is new enough. */
export async function requireTmux(machine: Machine): Promise<string> {
  const { host, login } = machine;
  const wanted = `tmux ${OLDEST.major}.${OLDEST.minor} or newer`;
  await login.settled();
  const tmux = await machine.findProgram('tmux', login.env.PATH);
  if (!tmux) {
    const fix = `Install ${wanted} there, for example with "sudo apt-get install tmux".`;
    throw new ReinsError('refused', `${host} has no tmux, which keeps sessions running there. ${fix}`);
  }
  if (passed.get(machine) === tmux.stamp) return tmux.path;
  const version = (await machine.run([tmux.path, '-V'], { env: login.env })).stdout.toString().trim();
  // A build from source, or OpenBSD's, names no release.
  const [, major, minor] = /^tmux (?:next-)?(\d+)\.(\d+)/.exec(version) ?? [];
  if ((Number(major) - OLDEST.major || Number(minor) - OLDEST.minor) < 0)
    throw new ReinsError('refused', `${host} has ${version}, which is too old. Install ${wanted} there.`);
  passed.set(machine, tmux.stamp);
  return tmux.path;
}

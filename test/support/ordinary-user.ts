import { execFileSync } from 'node:child_process';
import { REINS } from './paths.ts';

/** Goes before a command. In a user namespace, root is a user with no privileges who owns root's files. */
export const AS_ORDINARY_USER =
  process.getuid() === 0 ? ['unshare', '--user', '--map-user=65534', '--map-group=65534'] : ['env'];

/** Starts the world's host, and with it all that it will run, as such a user. */
export function startOrdinaryHost({ env, project }) {
  const [command, ...args] = AS_ORDINARY_USER;
  execFileSync(command, [...args, REINS, 'project', 'add', '.'], { env, cwd: project });
}

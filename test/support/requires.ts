import { existsSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

/** Programs that are not named like their package. */
const PACKAGES = {
  'gnome-keyring-daemon': 'gnome-keyring',
  'xvfb-run': 'xvfb',
  setpriv: 'util-linux',
  unshare: 'util-linux',
  bwrap: 'bubblewrap',
  ssh: 'openssh-client',
  '/usr/sbin/sshd': 'openssh-server',
};

export const findProgram = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => resolve(folder, name))
    .find(existsSync);

/**
 * Skips the running test unless the programs are installed. `runner` is Vitest's test context or Playwright's
 * `test`. In CI, `skip-reporter.ts` turns any skip into a failure.
 */
export function requires(runner, ...programs) {
  const missing = programs.filter((name) => !findProgram(name)).map((name) => PACKAGES[name] ?? name);
  const install = process.platform === 'darwin' ? 'brew install' : 'sudo apt-get install';
  runner.skip(missing.length > 0, `To run this test: ${install} ${missing.join(' ')}`);
}

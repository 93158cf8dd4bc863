import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const findProgram = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

/**
 * Skips the running test unless the programs are installed. `runner` is Vitest's test context or Playwright's
 * `test`. Each program is named like its package. In CI the reporters turn any skip into a failure.
 */
export function requires(runner, ...programs) {
  const missing = programs.filter((name) => !findProgram(name)).join(' ');
  const install = process.platform === 'darwin' ? 'brew install' : 'sudo apt-get install';
  runner.skip(missing !== '', `To run this test: ${install} ${missing}`);
}

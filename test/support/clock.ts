import { renameSync } from 'node:fs';
import { join } from 'node:path';

/** Gives the world's hosts a clock of their own. The function that it returns sets how far ahead that is. */
export function useFakeClock({ env, write }) {
  env.CLOCK_FILE = write('clock', '0');
  env.NODE_OPTIONS = `--require ${JSON.stringify(join(import.meta.dirname, 'fake-clock.cjs'))}`;
  return (aheadMs) => renameSync(write('next-clock', String(aheadMs)), env.CLOCK_FILE);
}

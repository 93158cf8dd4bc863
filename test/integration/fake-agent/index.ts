import { until } from '../../support/until.ts';
import { test as base } from '../../support/vitest.ts';
import { fakeAgent, useOnlyFakeAgent } from './control.ts';

export { fakeAgent, hostApi, installFakeAgent } from './control.ts';

export function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export async function killHard(pid) {
  process.kill(pid, 'SIGKILL');
  await until('the process to end', () => !isAlive(pid));
}

/** A world with the fake CLI in place of the real ones. `launch` adds its project and starts an agent there. */
export const test = base.extend({
  launch: async ({ world }, use) => {
    useOnlyFakeAgent(world);
    await use(async (profile = 'claude', ...flags) => {
      await world.reins('project', 'add', '.');
      return fakeAgent(world, await world.reins.run(profile, ...flags));
    });
  },
});

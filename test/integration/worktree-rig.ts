import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../support/until.ts';
import { FIRST_COMMIT, shIn } from '../support/worktrees.ts';
import { test as base, hostApi, killHard } from './fake-agent/index.ts';

export const test = base.extend({
  /** A project with one commit, and a host with the fake CLI. */
  rig: async ({ world, launch: _ }, use) => {
    const sh = shIn(world, world.project);
    sh(FIRST_COMMIT);
    await world.reins('project', 'add', '.');
    let api = await hostApi(world);
    const call = (method, params = {}) => api.call(method, params);
    const find = async (name) => (await call('state.get')).worktrees.findLast((each) => each.name === name);
    const launch = (worktree, more = {}) =>
      call('sessions.launch', { project: 'project', profile: 'shell', worktree, ...more });

    await use({
      sh,
      call,
      find,
      launch,
      /** Gives the worktree, with `sh` that runs in it. Its session has been stopped. */
      async make(name, more = {}) {
        const session = await launch(name, more);
        await call('sessions.stop', { id: session.id });
        return { ...(await find(name)), sh: shIn(world, session.cwd), session };
      },
      async trust(worktrees) {
        world.write('project/.reins/config.json', { worktrees });
        const { projectFile } = await call('settings.resolve', { project: 'project' });
        await call('projects.trust', { project: 'project', digest: projectFile.digest });
      },
      async remove({ id }, more = {}) {
        const { digest } = await call('worktrees.inspect', { id });
        await call('worktrees.remove', { id, seen: digest, ...more });
      },
      /** Kills the host once a file has appeared in the home, and starts another. */
      async crashAt(mark, meanwhile = () => {}) {
        await until(mark, () => existsSync(join(world.home, mark)));
        await killHard((await call('host.status')).pid);
        meanwhile();
        await world.reins.ls();
        api = await hostApi(world);
      },
      atRest: (name) =>
        until(`${name} to be at rest`, async () => {
          const worktree = await find(name);
          return !worktree.busy && worktree;
        }),
    });
  },
});

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect } from 'vitest';
import { cases } from '../support/breadth.ts';
import { ROOT } from '../support/paths.ts';
import { envOf } from '../support/processes.ts';
import { hostApi, test } from './fake-agent/index.ts';

const SESSIONS = 30;
const KILLS = cases([30], [100]).at(-1);

test('no record is lost and no process strays when the host is killed at random points', {
  timeout: 400_000,
}, async ({ world }) => {
  world.env.SHELL = '/bin/sh';
  world.env.PATH = world.env.PATH.split(':').slice(1).join(':');
  world.write('.profile', '');
  await world.reins('project', 'add', '.');
  const first = await hostApi(world);
  const ids = [];
  while (ids.length < SESSIONS)
    ids.push((await first.call('sessions.launch', { project: 'project', profile: 'shell' })).id);
  await world.reins('quit');

  const plans = fc.record({
    during: fc.constantFrom('start-up', 'work', 'work', 'shutdown'),
    share: fc.double({ min: 0, max: 1, noNaN: true }),
    targets: fc.array(
      fc.tuple(fc.constantFrom('stop', 'resume', 'resume', 'rename'), fc.constantFrom(...ids)),
      { minLength: 6 },
    ),
  });
  let startUpMs = 200;
  for (const { during, share, targets } of await fc.sample(plans, {
    numRuns: KILLS,
    seed: 23,
    unbiased: true,
  })) {
    const startedAt = performance.now();
    const host = spawn(process.execPath, [join(ROOT, 'out/main/serve.cjs')], {
      env: world.env,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    const exited = once(host, 'exit');
    if (during === 'start-up') {
      await sleep(startUpMs * (0.5 + share / 2));
    } else {
      await once(host.stdout, 'data');
      startUpMs = performance.now() - startedAt;
      const api = await hostApi(world);
      expect((await api.call('state.get', {})).sessions.map(({ id }) => id)).toEqual(ids);
      for (const [action, id] of targets) {
        api
          .call(`sessions.${action}`, action === 'rename' ? { id, title: `at ${share}` } : { id })
          .catch(() => {});
      }
      if (during === 'shutdown') api.call('host.quit', { stopAll: share > 0.8 }).catch(() => {});
      await sleep(share * 80);
    }
    host.kill('SIGKILL');
    await exited;
  }

  // A stop that was under way is finished first.
  const listedPids = async () => (await world.reins.ls()).flatMap(({ pid }) => pid ?? []).sort();
  const sessionPids = () =>
    world
      .pids()
      .filter((pid) => envOf(pid).REINS_SESSION)
      .sort();
  await expect.poll(async () => String(await listedPids()) === String(sessionPids())).toBe(true);
  const api = await hostApi(world);
  await expect
    .poll(async () => {
      await Promise.allSettled(ids.map((id) => api.call('sessions.resume', { id })));
      return (await world.reins.ls()).map(({ id, state }) => [id, state]);
    })
    .toEqual(ids.map((id) => [id, 'idle']));
  expect(sessionPids()).toEqual(await listedPids());
});

test('commands started at once share one host', async ({ world }) => {
  const statuses = await Promise.all(Array.from({ length: 4 }, world.reins.status));
  expect(new Set(statuses.map(({ pid }) => pid)).size).toBe(1);
});

test('a data folder too deep for a socket path works', async ({ world }) => {
  world.env.REINS_HOME = join(world.home, 'dätä '.repeat(30));
  await world.reins('project', 'add', '.');
  const id = await world.reins.run('shell');
  await world.reins('quit');
  expect(await world.reins.wait(id, 'idle')).toBe('idle');
  await world.reins('quit', '--stop-all');
});

test('a wait carries on across a change of host', async ({ world, launch }) => {
  const agent = await launch();
  const waiting = world.reins.wait(agent.id, 'needs-you');
  await world.reins.serve();
  await agent.report('blocked');
  expect(await waiting).toBe('needs-you');
});

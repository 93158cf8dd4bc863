import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bareShell, tmuxShell } from '../rig/bare.ts';
import { LINEAR_LIMIT, memoryOf, ownProcesses } from '../rig/measure.ts';
import { hostOf, windowlessHost } from '../rig/run.ts';
import { openShell } from '../rig/window.ts';
import { END, LOG, OTHER_WORKLOADS, scrollbackProblem } from '../rig/workloads.ts';

/** From Enter on a `cat` in a new shell until the end marker is drawn. Then the scrollback is checked. */
export async function play({ window, host }, { command, expected }) {
  const id = await host.shell();
  await window.show(id);
  const value = await window.enter(command, END);
  return { value, problem: await scrollbackProblem({ window, host, id }, expected) };
}

/** The floor is node-pty with nothing behind it. tmux parses, but its client's output is not drawn. */
async function compare({ newWorld, report }, workloads, target) {
  const world = await newWorld();
  const app = await openShell(world);
  for (const { name, install } of workloads) {
    const workload = install(world);
    const floor = await (await bareShell(world)).enter(workload.command, END);
    const tmux = await (await tmuxShell(world)).enter(workload.command, END);
    report(`${name} → drawn`, { ...(await play(app, workload)), floor, tmux, ...target });
  }
}

export const log = {
  name: 'log',
  about: 'cat of a 50 MB coloured log',
  run: (bench) => compare(bench, [LOG], { ratioLimit: 1.55 }),
};

export const workloads = {
  name: 'workloads',
  about: "cat of plain yes, CJK and emoji, long lines, and agents' redraws",
  run: (bench) => compare(bench, OTHER_WORKLOADS),
};

export const volume = {
  name: 'volume',
  about: 'time and memory from 50 to 500 MB of output',
  async run({ newWorld, report }) {
    const world = await newWorld();
    const app = await openShell(world);
    const small = await play(app, LOG.install(world));
    const memoryBefore = memoryOf(ownProcesses(world));
    const large = await play(app, LOG.install(world, 10));
    const problem = small.problem ?? large.problem;
    report('500 MB of log, against 50 MB', {
      ...large,
      floor: small.value,
      ratioLimit: LINEAR_LIMIT,
      problem,
    });
    const memory = { value: memoryOf(ownProcesses(world)), floor: memoryBefore, unit: 'MB' };
    report('Memory after 500 MB, against 50 MB', { ...memory, problem });
  },
};

export const frozen = {
  name: 'frozen',
  about: 'a program that has a frozen viewer, against one that has none',
  async run({ newWorld, report }) {
    const world = await newWorld();
    const host = await windowlessHost(world);
    LOG.install(world);

    /** The program times itself. The viewer attaches, and never reads its socket again. */
    async function writeTime(withViewer) {
      const id = await host.shell();
      if (withViewer) {
        const viewer = await hostOf(world);
        await viewer.rpc.call('terminal.attach', { id, view: 0 });
        viewer.socket.pause().unref();
      }
      const text = 'TIMEFORMAT=%R; { time cat ~/output; } 2> ~/seconds; echo FINI""SHED';
      await host.rpc.call('sessions.send', { id, text });
      await host.shows(id, 'FINISHED');
      return 1000 * Number(readFileSync(join(world.home, 'seconds'), 'utf8'));
    }
    await writeTime(false);
    const floor = await writeTime(false);
    report('50 MB to a frozen viewer, against none', {
      value: await writeTime(true),
      floor,
      ratioLimit: 1.2,
    });
  },
};

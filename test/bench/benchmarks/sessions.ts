import { setTimeout as sleep } from 'node:timers/promises';
import { useOnlyFakeAgent } from '../../integration/fake-agent/control.ts';
import { argvOf, procFile } from '../../support/processes.ts';
import { until } from '../../support/until.ts';
import { tmuxShell } from '../rig/bare.ts';
import {
  LINEAR_LIMIT,
  loadOf,
  memoryOf,
  ownProcesses,
  percentile,
  repeat,
  sum,
  timed,
} from '../rig/measure.ts';
import { hostOf } from '../rig/run.ts';
import { openApp, openEmptyWindow, openShell } from '../rig/window.ts';

const LINES = 5000;
const FILL = `seq -f $'\\e[32m%06g\\e[0m compiled src/some/module/with/a/long/name.ts in 12 ms' ${LINES}`;
const FILLED = `00${LINES} compiled`;
/** Long enough for idle mirrors to hibernate and for their memory to be returned. */
const SETTLE_MS = 4000;
/** Some 20 seconds after a burst of work, V8 collects each process's garbage once more. */
const COLLECTED_MS = 22_000;
const IDLE_MS = 3000;
const BATCH = 10;
const FRAME_MS = 17;
const SWITCHES = 13;
const AGENTS = 20;

/**
 * Adds shells that each hold 5,000 lines, until there are `count`, and gives the time that took. It adds a batch
 * at a time, because each shell is polled until it is full, and that work grows with the square of a batch.
 */
export const fillTo = (host, ids, count) =>
  timed(async () => {
    const add = async () => {
      const id = await host.shell(FILL);
      await host.shows(id, FILLED);
      ids.push(id);
    };
    while (ids.length < count)
      await Promise.all(Array.from({ length: Math.min(BATCH, count - ids.length) }, add));
  });

/** Scrollback is compressed once its terminal is quiet, which is work put off and not idling. Gives how long it took. */
async function deferredWork(world) {
  const keeper = ownProcesses(world).filter((pid) => argvOf(pid).some((arg) => arg.endsWith('keeper.cjs')));
  return timed(() => until('the keeper to rest', async () => (await loadOf(keeper, 250)).cpu < 20));
}

/** A click on a row of the sidebar, until that terminal is painted and has the keyboard. */
export async function switchTimes(window, ids) {
  const median = async (pick) =>
    percentile(await repeat(SWITCHES, 40, (index) => window.show(pick(index), FILLED)), 0.5);
  const any = await median((index) => ids[(index * 7 + 1) % ids.length]);
  return { any, recent: await median((index) => ids[index % 2]) };
}

async function emptyWindowMemory(world) {
  await openEmptyWindow(world);
  await sleep(1000);
  const memory = memoryOf(ownProcesses(world));
  await world.killEverything();
  return memory;
}

/** The memory of a tmux server with that many filled windows. */
async function tmuxMemories(world, counts) {
  const { tmux } = await tmuxShell(world);
  const server = await tmux('display', '-p', '#{pid}');
  const memories = {};
  for (let window = 1; window <= counts.at(-1); window++) {
    await tmux('new-window', '-d', `${FILL}; read line`);
    if (!counts.includes(window)) continue;
    await until('tmux', async () => (await tmux('capture-pane', '-p', '-t', `:${window}`)).includes(FILLED));
    memories[window] = memoryOf([server]);
  }
  await world.killEverything();
  return memories;
}

export const sessions = {
  name: 'sessions',
  about: 'memory, idle CPU and scaling with 10, 30 and 100 shells of 5,000 lines',
  async run({ newWorld, report }) {
    const world = await newWorld();
    const tmux = await tmuxMemories(world, [10, 30, 100]);
    const empty = await emptyWindowMemory(world);
    const { window, host, id } = await openShell(world);
    await host.rpc.call('sessions.remove', { id });
    const ids = [];
    const fillMs = [];
    const memories = {};
    for (const [count, limit] of [[10], [30, 150], [100, 200]]) {
      fillMs.push(await fillTo(host, ids, count));
      await window.show(ids.at(-1), FILLED);
      const value = await deferredWork(world);
      if (count === 100) report('Compressing their scrollback afterwards, 100 shells', { value });
      await sleep(SETTLE_MS);
      const pids = ownProcesses(world);
      memories[count] = memoryOf(pids) - empty;
      const memory = { value: memories[count], tmux: tmux[count], unit: 'MB', limit };
      report(`Memory above an empty window, ${count} shells`, memory);
      if (count !== 30) {
        if (count === 100) await sleep(COLLECTED_MS);
        const { cpu, wakeUps } = await loadOf(pids, IDLE_MS);
        report(`Idle CPU, ${count} shells`, { value: cpu, unit: '%', limit: 0.5 });
        report(`Idle wake-ups, ${count} shells`, { value: wakeUps, unit: '/s' });
      }
    }
    report('Memory of an empty window', { value: empty, unit: 'MB' });
    report('Opening and filling 100 shells, against 10', {
      value: sum(fillMs),
      floor: fillMs[0],
      ratioLimit: LINEAR_LIMIT,
    });
    report('Memory of 100 shells, against 10', {
      value: memories[100],
      floor: memories[10],
      unit: 'MB',
      ratioLimit: LINEAR_LIMIT,
    });
  },
};

export const switching = {
  name: 'switch',
  about: 'a click on one of 100 sessions until it is drawn and focused',
  async run({ newWorld, report }) {
    const world = await newWorld();
    const { window, host } = await openShell(world);
    const ids = [];
    await fillTo(host, ids, 100);
    await deferredWork(world);
    await sleep(SETTLE_MS);
    const { recent, any } = await switchTimes(window, ids);
    report('Switch to a recent session, p50', { value: recent, floor: FRAME_MS, limit: FRAME_MS });
    report('Switch to any of 100 sessions, p50', { value: any, floor: FRAME_MS, limit: 50 });
  },
};

/** A child that came and went leaves its page faults in its parent's account. */
const childrenOf = (pid) =>
  [procFile(pid, `task/${pid}/children`), procFile(pid, 'stat').split(') ')[1].split(' ')[8]].join();

export const agents = {
  name: 'agents',
  about: 'memory, CPU and helper processes beside 20 idle agents',
  async run({ newWorld, report }) {
    const world = await newWorld();
    useOnlyFakeAgent(world);
    const window = await openApp(world);
    const host = await hostOf(world);
    const ids = await repeat(AGENTS, 0, () => host.launch('claude'));
    for (const id of ids) await host.rpc.call('sessions.wait', { id, states: ['idle'], timeoutMs: 30_000 });
    await window.show(ids[0], '❯');
    // These have too little scrollback to hibernate, so only the start's own work has to end.
    await sleep(SETTLE_MS / 2);

    const pids = ownProcesses(world);
    const before = pids.map(childrenOf);
    const { cpu } = await loadOf(pids, IDLE_MS);
    const spawners = pids.filter((pid, index) => childrenOf(pid) !== before[index]);
    report(`${AGENTS} idle agents: memory in all`, { value: memoryOf(pids), unit: 'MB', limit: 500 });
    report(`${AGENTS} idle agents: CPU`, { value: cpu, unit: '%', limit: 1 });
    report(`${AGENTS} idle agents: processes that spawn`, { value: spawners.length, unit: '', limit: 0 });
  },
};

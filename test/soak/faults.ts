import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { signal, threadNamesOf } from '../support/processes.ts';
import { until } from '../support/until.ts';

const DAY_MS = 24 * 60 * 60 * 1000;
const MAX_REST_MS = 1200;
/** A full disk or a wrong clock lasts into the faults that follow it. */
const MAX_LASTING_MS = 2000;

/** A renderer may keep the command line of the process that it was forked from, but not its threads. */
const renderers = ({ world }) => world.pids().filter((pid) => threadNamesOf(pid).includes('Compositor'));

/** Each takes the rig and the choices, and may give a function that undoes it. */
const FAULTS = {
  async 'Renderer killed'(rig) {
    await rig.ensureHost('desktop');
    const killed = await until('a renderer', () => renderers(rig)[0]);
    signal(killed, 'SIGKILL');
    await until('the window to come back', () => renderers(rig).some((pid) => pid !== killed));
  },

  async 'Main killed'(rig) {
    await killHost(rig);
  },

  async 'Keeper killed'(rig) {
    signal(await until('a keeper', () => rig.find(/keeper\.cjs/)[0]), 'SIGKILL');
  },

  async 'ssh killed'(rig, { pick }) {
    const all = await until('ssh', () => {
      const found = rig.find(/^(\S*\/)?ssh[\0:]/);
      return found.length > 0 && found;
    });
    for (const pid of pick([all, [pick(all)]])) signal(pid, 'SIGKILL');
  },

  'Disk filled'({ data }) {
    const filler = join(data.root, 'filler');
    try {
      for (;;) appendFileSync(filler, Buffer.alloc(4 * 1024 * 1024));
    } catch (error) {
      if (error.code !== 'ENOSPC') throw error;
    }
    return () => rmSync(filler, { force: true });
  },

  async 'Two hosts started at once'(rig, { pick }) {
    await killHost(rig);
    rig.startHost('windowless');
    rig.startHost(pick(['windowless', 'desktop']));
    await until('one host to give way', () => rig.hosts.size <= 1);
  },

  'Clock jumped'(rig, { below }) {
    rig.setClock(below(2 * DAY_MS) - DAY_MS);
    return () => rig.setClock(0);
  },
};

async function killHost(rig) {
  signal((await rig.ensureHost()).pid, 'SIGKILL');
  await until('the host to end', () => rig.hosts.size === 0);
}

/** Gives how many of each kind there were. */
export async function injectFaults(rig, random, count) {
  const names = Object.keys(FAULTS);
  const plan = random.shuffled(Array.from({ length: count }, (_, at) => names[at % names.length]));
  const lasting = [];
  for (const [at, name] of plan.entries()) {
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${at + 1} of ${count}: ${name}\r`);
    const undo = await FAULTS[name](rig, random);
    if (undo) lasting.push(sleep(random.below(MAX_LASTING_MS)).then(undo));
    await rig.ensureHost();
    await sleep(random.below(MAX_REST_MS));
  }
  await Promise.all(lasting);
  return Object.fromEntries(names.map((name) => [name, plan.filter((each) => each === name).length]));
}

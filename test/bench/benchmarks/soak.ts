import { setTimeout as sleep } from 'node:timers/promises';
import { memoryOf, ownProcesses, percentile, repeat } from '../rig/measure.ts';
import { openShell } from '../rig/window.ts';
import { COLOURED_YES } from '../rig/workloads.ts';
import { echoTime, startFloods } from './typing.ts';

const SAMPLES = 40;

export const soak = {
  name: 'soak',
  about: 'memory through a long flood in one shown and four hidden sessions, and then echo',
  optIn: true,
  once: true,
  async run({ newWorld, report, minutes }) {
    const world = await newWorld();
    const { window, host, id } = await openShell(world);
    await startFloods(host);
    await window.show(await host.shell(COLOURED_YES.command), COLOURED_YES.shows);
    const memories = await repeat(SAMPLES, 0, async () => {
      await sleep((minutes * 60_000) / SAMPLES);
      return memoryOf(ownProcesses(world));
    });
    console.error(`Memory in MB: ${memories.map(Math.round).join(' ')}`);

    // Heaps grow to their working size in the first quarter.
    const quarter = (index) => percentile(memories.slice((index * SAMPLES) / 4).slice(0, SAMPLES / 4), 0.5);
    const flat = { value: quarter(3), floor: quarter(1), unit: 'MB', ratioLimit: 1.05 };
    report(`Memory in a ${minutes}-minute flood, last quarter against second`, flat);
    report('Memory in the flood, at its peak', { value: Math.max(...memories), unit: 'MB' });
    await window.show(id);
    report('Key → echo at the end of the flood, p99', { value: await echoTime(window, 0.99), limit: 50 });
  },
};

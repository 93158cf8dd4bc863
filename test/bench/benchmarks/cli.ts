import { execFileSync } from 'node:child_process';
import { REINS } from '../../support/paths.ts';
import { percentile } from '../rig/measure.ts';
import { windowlessHost } from '../rig/run.ts';
import { fillTo } from './sessions.ts';

const ROUNDS = 9;

export const cli = {
  name: 'cli',
  about: 'reins ls, read and send with 10 sessions, against Node with an empty script',
  async run({ newWorld, report }) {
    const world = await newWorld();
    const host = await windowlessHost(world);
    const ids = [];
    await fillTo(host, ids, 10);
    world.write('empty.cjs', '#!/usr/bin/env node\n', 0o755);
    const commands = { ls: 'ls', read: `read ${ids[0]}`, send: `send ${ids[1]} true` };

    // A shell keeps the time, because this process is large and slow to fork. The commands take turns, so
    // that a slow spell of the machine touches all alike.
    const round = ['~/empty.cjs', ...Object.values(commands).map((words) => `"$0" ${words}`)]
      .map((command) => `start=$EPOCHREALTIME; ${command} > /dev/null; echo $start $EPOCHREALTIME`)
      .join('\n');
    const script = `set -e; for round in {1..${ROUNDS}}; do ${round}; done`;
    const times = execFileSync('bash', ['-c', script, REINS], { env: world.env, encoding: 'utf8' })
      .trim()
      .split('\n')
      .map((line) => line.split(' ').reduce((start, end) => 1000 * (end - start)));
    const columns = Object.groupBy(times, (_, index) => index % (times.length / ROUNDS));
    const [floor, ...values] = Object.values(columns).map((column) => percentile(column, 0.5));
    for (const [index, name] of Object.keys(commands).entries())
      report(`reins ${name}`, { value: values[index], floor, ratioLimit: 2 });
  },
};

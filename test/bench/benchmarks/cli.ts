import { execFileSync } from 'node:child_process';
import { REINS } from '../../support/paths.ts';
import { percentile, repeat, timed } from '../rig/measure.ts';
import { windowlessHost } from '../rig/run.ts';
import { fillTo } from './sessions.ts';

const CALLS = 11;

export const cli = {
  name: 'cli',
  about: 'reins ls, read and send with 10 sessions, against Node with an empty script',
  async run({ newWorld, report }) {
    const world = await newWorld();
    const ids = [];
    await fillTo(await windowlessHost(world), ids, 10);
    const commands = [
      [world.write('empty.cjs', '#!/usr/bin/env node\n', 0o755)],
      [REINS, 'ls'],
      [REINS, 'read', ids[0]],
      [REINS, 'send', ids[1], 'true'],
    ];
    // By turns, so that a slow spell of the machine touches all alike.
    const rounds = await repeat(CALLS, 0, () =>
      repeat(commands.length, 0, (index) => {
        const [file, ...args] = commands[index];
        return timed(() => execFileSync(file, args, { env: world.env }));
      }),
    );
    const [floor, ...times] = commands.map((_, index) =>
      percentile(
        rounds.map((round) => round[index]),
        0.5,
      ),
    );
    for (const [index, value] of times.entries())
      report(`reins ${commands[index + 1][1]}`, { value, floor, ratioLimit: 2 });
  },
};

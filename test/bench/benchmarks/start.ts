import { setTimeout as sleep } from 'node:timers/promises';
import { bareShell } from '../rig/bare.ts';
import { percentile, repeat, timed } from '../rig/measure.ts';
import { hostOf, PROMPT } from '../rig/run.ts';
import { openApp, openEmptyWindow, openShell } from '../rig/window.ts';

const LIVE_SESSIONS = 30;
/** A user keeps the app open for longer than this. */
const CACHES_WRITTEN_MS = 2000;
const NEW_SHELLS = 9;

export const start = {
  name: 'start',
  about: 'the start of the process until a painted window takes typing',
  async run({ newWorld, report }) {
    const world = await newWorld();
    async function emptyStart() {
      const window = await openEmptyWindow(world);
      await window.evaluate('window.close()').catch(() => {});
      await window.exited;
      return window.startMs;
    }
    // Chromium makes its profile at the first start, so each start is held against its like.
    const [firstFloor, floor] = await repeat(2, 0, emptyStart);

    let window = await openApp(world);
    report('First start → usable window', { value: window.startMs, floor: firstFloor, ratioLimit: 2 });
    async function restart(text) {
      await world.reins('quit');
      await window.exited;
      window = await openApp(world, text);
      return { value: window.startMs, floor, ratioLimit: 2 };
    }
    await hostOf(world);
    await sleep(CACHES_WRITTEN_MS);
    report('Start → usable window', await restart());

    const host = await hostOf(world);
    const ids = await Promise.all(Array.from({ length: LIVE_SESSIONS }, () => host.shell()));
    await window.show(ids[0]);
    report(`Start with ${LIVE_SESSIONS} live sessions → terminal drawn`, await restart(PROMPT));
  },
};

export const shell = {
  name: 'shell',
  about: 'the shortcut for a new terminal until its prompt is drawn',
  async run({ newWorld, report }) {
    const world = await newWorld();
    const floor = percentile(await repeat(NEW_SHELLS, 0, () => timed(() => bareShell(world))), 0.5);
    const { window } = await openShell(world);
    const value = percentile(await repeat(NEW_SHELLS, 200, window.newShell), 0.5);
    report('New shell → prompt drawn, p50', { value, floor, limit: 37 });
  },
};

import { bareShell } from '../rig/bare.ts';
import { openBrowser, openShell } from '../rig/window.ts';
import { END, LOG } from '../rig/workloads.ts';
import { fillTo, switchTimes } from './sessions.ts';
import { play } from './throughput.ts';
import { idleEchoTime } from './typing.ts';

export const browser = {
  name: 'browser',
  about: 'echo, log and switch in Chromium, through reins serve',
  async run({ newWorld, report }) {
    const world = await newWorld();
    const workload = LOG.install(world);
    const floor = await (await bareShell(world)).enter(workload.command, END);
    const app = await openShell(world, openBrowser);
    // After a key, Chromium holds a WebSocket's messages until the next frame, which is most of this time.
    report('Browser: key → echo parsed, p50', { value: await idleEchoTime(app.window) });
    report(`Browser: ${LOG.name} → drawn`, { ...(await play(app, workload)), floor });
    const ids = [];
    await fillTo(app.host, ids, 20);
    const { recent, any } = await switchTimes(app.window, ids);
    report('Browser: switch to a recent session, p50', { value: recent });
    report('Browser: switch to any of 20 sessions, p50', { value: any });
  },
};

import { setTimeout as sleep } from 'node:timers/promises';
import { bareShell, tmuxShell } from '../rig/bare.ts';
import { percentile, repeat } from '../rig/measure.ts';
import { openShell } from '../rig/window.ts';
import { COLOURED_YES, PLAIN_YES } from '../rig/workloads.ts';

const FLOODERS = 4;
const KEY_REST_MS = 12;
const FLOOD_BEFORE_INTERRUPT_MS = 3000;

/** A letter and Backspace by turns, each timed until the terminal has parsed its echo. */
export const echoTime = async (terminal, share, keys = 200) =>
  percentile(await repeat(keys, KEY_REST_MS, terminal.echo), share);
export const idleEchoTime = (terminal) => echoTime(terminal, 0.5, 50);

export async function startFloods(host) {
  const ids = await repeat(FLOODERS, 0, () => host.shell(COLOURED_YES.command));
  for (const id of ids) await host.shows(id, COLOURED_YES.shows);
}

export const echo = {
  name: 'echo',
  about: 'a key until its echo is parsed, at rest and beside floods',
  async run({ newWorld, report }) {
    const world = await newWorld();
    const floor = await idleEchoTime(await bareShell(world));
    const inTmux = await tmuxShell(world);
    const tmux = await idleEchoTime(inTmux);
    await repeat(FLOODERS, 0, () => inTmux.tmux('new-window', '-d', COLOURED_YES.command));
    const tmuxFlooded = await echoTime(inTmux, 0.99, 100);
    await world.killEverything();

    const { window, host } = await openShell(world);
    report('Key → echo parsed, p50', { value: await idleEchoTime(window), floor, tmux, limit: 3 });
    await startFloods(host);
    const value = await echoTime(window, 0.99);
    report(`Key → echo beside ${FLOODERS} hidden floods, p99`, { value, tmux: tmuxFlooded, limit: 11 });
  },
};

async function interruptTime(terminal, { command, shows }, floodMs) {
  await terminal.enter(command, shows);
  await sleep(floodMs);
  return terminal.interrupt();
}

export const interrupt = {
  name: 'interrupt',
  about: 'Ctrl-C in a flood until the prompt is drawn',
  async run({ newWorld, report }) {
    const world = await newWorld();
    const { window, host } = await openShell(world);
    for (const [kind, flood] of Object.entries({ coloured: COLOURED_YES, plain: PLAIN_YES })) {
      // Neither of these builds up a backlog, so a short flood tells as much.
      const floor = await interruptTime(await bareShell(world), flood, 200);
      const inTmux = await tmuxShell(world);
      const tmux = await interruptTime(inTmux, flood, 500);
      await window.show(await host.shell());
      const value = await interruptTime(window, flood, FLOOD_BEFORE_INTERRUPT_MS);
      report(`Ctrl-C 3 s into ${kind} yes → prompt drawn`, { value, floor, tmux, limit: 50 });
    }
  },
};

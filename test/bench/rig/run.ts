import { locateDataFolder } from '../../../src/main/system/data-folder.ts';
import { connectToHost } from '../../../src/main/system/host-client.ts';
import { until } from '../../support/until.ts';
import { createWorld } from '../../support/world.ts';

export const SIZE = { cols: 147, rows: 49 };
export const PROMPT = 'ready>';

/**
 * Runs a benchmark once, and gives its samples. `run` gets the command line's options, `report(name, sample)`,
 * and `newWorld()`, whose processes and files are removed afterwards.
 */
export async function runOnce({ name: benchmark, run }, options) {
  const samples = [];
  const worlds = [];
  const report = (name, sample) => samples.push({ benchmark, name, unit: 'ms', ...sample });
  const dispose = () => Promise.all(worlds.splice(0).map((world) => world.dispose()));
  const interrupted = () => dispose().then(() => process.exit(1));
  process.on('SIGINT', interrupted).on('SIGTERM', interrupted);

  async function newWorld() {
    const world = await createWorld();
    worlds.push(world);
    // Without the real CLIs, whose version checks would be measured too.
    world.env.PATH = world.env.PATH.replace(/^[^:]*:/, '');
    for (const file of ['.profile', '.bashrc']) world.write(file, `PS1='${PROMPT} '\n`);
    return world;
  }

  try {
    await run({ ...options, report, newWorld });
  } catch (error) {
    report(benchmark, { problem: error.message });
  }
  await dispose();
  process.off('SIGINT', interrupted).off('SIGTERM', interrupted);
  return samples;
}

/** A line to the world's running host, with the project added. */
export async function hostOf(world) {
  const { rpc, socket } = await until('the host', () => connectToHost(locateDataFolder(world.env)));
  const { id: project } = await rpc.call('projects.add', { path: world.project });
  const shows = (id, text) =>
    until(`"${text}" in a session`, async () => (await rpc.call('sessions.read', { id })).includes(text));
  const launch = async (profile) => (await rpc.call('sessions.launch', { project, profile, size: SIZE })).id;

  /** Gives the id of a new shell, which has been sent `command` if there is one. */
  async function shell(command) {
    const id = await launch('shell');
    await shows(id, PROMPT);
    if (command) await rpc.call('sessions.send', { id, text: command });
    return id;
  }
  return { rpc, socket, shows, launch, shell };
}

export async function windowlessHost(world) {
  await world.reins('status');
  return hostOf(world);
}

import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { argvOf, procFile } from '../../support/processes.ts';

const WAIT_LIMIT_MS = 20_000;

/** Ten times the work in ten times the time or memory, with a tenth more for noise. */
export const LINEAR_LIMIT = 11;

export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
export const sum = (values) => values.reduce((total, value) => total + value, 0);
/** Milliseconds on the clock that pages share with this process. */
export const now = () => performance.timeOrigin + performance.now();

export async function timed(run) {
  const start = performance.now();
  await run();
  return performance.now() - start;
}

/** The results of `count` calls. The rests vary, so that the calls do not fall in step with the frames. */
export async function repeat(count, restMs, run) {
  const results = [];
  for (let index = 0; index < count; index++) {
    results.push(await run(index));
    await sleep(restMs * (0.5 + ((index * 0.618) % 1)));
  }
  return results;
}

/** `what` completes "Timed out waiting for". */
export function bounded(what, promise) {
  let timer;
  const limit = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Error(`Timed out waiting for ${what}.`)), WAIT_LIMIT_MS);
  });
  return Promise.race([promise, limit]).finally(() => clearTimeout(timer));
}

/** The app's processes, the host and its helpers, without the programs in the sessions. */
export const ownProcesses = (world) =>
  world.pids().filter((pid) => {
    const [command = '', ...args] = argvOf(pid);
    return (
      /^(electron|exe)\b/.test(basename(command.split(' ')[0])) || args.some((arg) => /\.cjs$/.test(arg))
    );
  });

/** A field of a file in /proc that counts in kB. */
export const megabytes = (pid, file, field) =>
  Number(new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(procFile(pid, file))?.[1] ?? 0) / 1024;

/** PSS: a shared page counts once, split among the processes that map it. */
export const memoryOf = (pids) => sum(pids.map((pid) => megabytes(pid, 'smaps_rollup', 'Pss')));

/** For each living thread, the milliseconds it has run and how often it was given a core. */
function threadsOf(pids) {
  const entries = pids.flatMap((pid) =>
    readdirSync(`/proc/${pid}/task`).map((thread) => {
      const [nanoseconds, , turns = 0] = procFile(pid, `task/${thread}/schedstat`).split(' ').map(Number);
      return [thread, { ms: nanoseconds / 1e6, turns }];
    }),
  );
  return new Map(entries);
}

export const cpuTimeOf = (pid) => sum([...threadsOf([pid]).values()].map(({ ms }) => ms));

/** The percent of one core, and the wake-ups a second, over the next `ms`. */
export async function loadOf(pids, ms) {
  const before = threadsOf(pids);
  await sleep(ms);
  const after = [...threadsOf(pids)];
  const growth = (field) => sum(after.map(([id, thread]) => thread[field] - (before.get(id)?.[field] ?? 0)));
  return { cpu: (100 * growth('ms')) / ms, wakeUps: (1000 * growth('turns')) / ms };
}

import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { argvOf } from '../../support/processes.ts';
import { createLanguage, writeCorpus } from '../rig/corpus.ts';
import { cpuTimeOf, megabytes, percentile, repeat, sum, timed } from '../rig/measure.ts';
import { windowlessHost } from '../rig/run.ts';

const SEARCHES = 300;
const KEY_INTERVAL_MS = 30;
const SEARCH_INTERVAL_MS = 250;

const indexerOf = (world) => world.pids().find((pid) => argvOf(pid).join().includes('history.cjs'));
const p95 = (times) => percentile(times, 0.95);

/** The times of `run`, repeated with a rest in between until `done`. */
async function timesUntil(done, restMs, run) {
  const times = [];
  do {
    times.push(await timed(run));
    await sleep(restMs);
  } while (!done());
  return times;
}

async function startHost(world) {
  const host = await windowlessHost(world);
  await host.rpc.call('harnesses.refresh', {});
  return host;
}

/** Gives a function that types one key into a shell and waits for its echo. */
async function typist({ rpc, shell }) {
  let echoed = () => {};
  rpc.on('terminal', ({ frame }) => {
    rpc.notify('terminal.ack', { view: 0, seq: frame.seq });
    echoed();
  });
  await rpc.call('terminal.attach', { id: await shell(), view: 0 });
  let keys = 0;
  return () =>
    new Promise((resolve) => {
      echoed = resolve;
      rpc.notify('terminal.input', { view: 0, data: keys++ % 2 === 0 ? 'x' : '\x7f' });
    });
}

const { word, below } = createLanguage(1);
const QUERIES = [
  word,
  () => `${word()} ${word()}`,
  () => `${word()} ${word()} ${word().slice(0, 3)}`,
  () => word().slice(0, 1 + below(4)),
  () => `"${word()} ${word()}"`,
  () => `src/${word()}`,
];

async function run({ newWorld, report, scale }) {
  const world = await newWorld();
  const conversations = Math.round(5000 * scale);
  const spoken = writeCorpus(world.home, conversations, 1e9 * scale);
  const sizes = execFileSync('find', [world.home, '-type', 'f', '-printf', '%s\n'], { encoding: 'utf8' });
  report(`Corpus of ${conversations} conversations`, {
    value: sum(sizes.split('\n').map(Number)) / 1e6,
    unit: 'MB',
  });
  report('Prompts and answers in it', { value: spoken / 1e6, unit: 'MB' });
  execFileSync('sync', ['--file-system', world.home]);

  const host = await startHost(world);
  const { rpc } = host;
  const { pid } = await rpc.call('host.status', {});
  const search = () => rpc.call('history.search', { text: QUERIES[below(QUERIES.length)]() });
  const typeKey = await typist(host);
  const echoesAtRest = await repeat(100, KEY_INTERVAL_MS, () => timed(typeKey));
  const hostBefore = megabytes(pid, 'status', 'VmRSS');

  await rpc.call('state.watch', {});
  let progressEvents = 0;
  let indexed = false;
  rpc.on('historyProgress', () => progressEvents++);
  const [firstIndex, echoes, searchesMeanwhile] = await Promise.all([
    timed(() => rpc.call('history.refresh', {})).finally(() => {
      indexed = true;
    }),
    timesUntil(() => indexed, KEY_INTERVAL_MS, typeKey),
    timesUntil(() => indexed, SEARCH_INTERVAL_MS, search),
  ]);
  const indexer = indexerOf(world);
  const indexingCpu = cpuTimeOf(indexer);
  const { total } = await rpc.call('history.search', {});
  if (total !== conversations) throw new Error(`Only ${total} conversations were indexed.`);
  report('First index', { value: firstIndex / 1000, unit: 's', limit: 30 });
  report('First index: CPU time', { value: indexingCpu / 1000, unit: 's' });
  report('First index: progress events', { value: progressEvents, unit: '' });
  report('Search while indexing, p95', { value: p95(searchesMeanwhile) });
  report('Echo while indexing, p95', { value: p95(echoes), floor: p95(echoesAtRest), limit: 16 });

  const searches = await repeat(SEARCHES, 0, () => timed(search));
  report('Search, p95', { value: p95(searches), limit: 50 });
  report('Search, p50', { value: percentile(searches, 0.5) });
  report('Search: mean CPU time', { value: (cpuTimeOf(indexer) - indexingCpu) / SEARCHES });
  report('Usage of 30 days', { value: await timed(() => rpc.call('usage.get', { days: 30 })) });
  const hostGrowth = Math.max(0, megabytes(pid, 'status', 'VmRSS') - hostBefore);
  const peak = megabytes(indexer, 'status', 'VmHWM') + hostGrowth;
  report('Extra memory of the index, at its peak', { value: peak, unit: 'MB', limit: 150 });

  await world.reins('quit', '--stop-all');
  const next = await startHost(world);
  const warmStart = await timed(async () => {
    await next.rpc.call('history.refresh', {});
    await next.rpc.call('history.search', {});
  });
  report('Warm start of the index, checked and listed', { value: warmStart, limit: 1000 });
  report('Warm start of the index: CPU time', { value: cpuTimeOf(indexerOf(world)) });
  report('Index on disk', { value: statSync(join(world.dataFolder, 'history.db')).size / 1e6, unit: 'MB' });
}

export const history = {
  name: 'history',
  about: 'indexing and searching 1 GB of transcripts, which takes 2 GB of disk',
  optIn: true,
  run,
};

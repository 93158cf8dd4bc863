// Usage: node test/bench/history.ts [scale]. Needs a build, Linux, and 2 GB of disk at the default scale of 1.
import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { locateDataFolder } from '../../src/main/system/data-folder.ts';
import { connectToHost } from '../../src/main/system/host-client.ts';
import { createWorld } from '../support/world.ts';
import { createLanguage, writeCorpus } from './corpus.ts';

const scale = Number(process.argv[2] ?? 1);
const CONVERSATIONS = Math.round(5000 * scale);
const SEARCHES = 300;
const KEY_INTERVAL_MS = 30;
const SEARCH_INTERVAL_MS = 250;

const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];
const proc = (pid, name) => readFileSync(`/proc/${pid}/${name}`, 'utf8');
const megabytes = (pid, field) =>
  Number(new RegExp(`${field}:\\s+(\\d+)`).exec(proc(pid, 'status'))[1]) / 1024;
const cpuSeconds = (pid) =>
  proc(pid, 'stat')
    .split(') ')[1]
    .split(' ')
    .slice(11, 13)
    .reduce((sum, ticks) => sum + ticks / 100, 0);
const indexerOf = (host) =>
  proc(host, `task/${host}/children`)
    .trim()
    .split(' ')
    .find((pid) => proc(pid, 'cmdline').includes('history.cjs'));

function report(name, value, unit, limit = Number.POSITIVE_INFINITY) {
  const met = value < limit;
  const verdict = Number.isFinite(limit) ? `${met ? 'under' : 'NOT UNDER'} ${limit}` : '';
  console.log(`${name.padEnd(36)}${value.toFixed(1).padStart(9)} ${unit.padEnd(3)} ${verdict}`);
  if (!met) process.exitCode = 1;
}

async function timed(run) {
  const start = performance.now();
  await run();
  return performance.now() - start;
}

/** The times of `run`, repeated with a rest in between until `done`. */
async function sample(run, restMs, done) {
  const times = [];
  do {
    times.push(await timed(run));
    await sleep(restMs);
  } while (!done(times));
  return times;
}

async function startHost(world) {
  const { pid } = await world.reins.status();
  const { rpc } = await connectToHost(locateDataFolder(world.env));
  await rpc.call('harnesses.refresh', {});
  return { pid, rpc };
}

/** Gives a function that types one key into a shell and waits for its echo. */
async function openShell(world, rpc) {
  const project = await rpc.call('projects.add', { path: world.project });
  const { id } = await rpc.call('sessions.launch', { project: project.id, profile: 'shell' });
  let echoed = () => {};
  rpc.on('terminal', ({ frame }) => {
    rpc.notify('terminal.ack', { view: 0, seq: frame.seq });
    echoed();
  });
  await rpc.call('terminal.attach', { id, view: 0 });
  while (!/[$#]/.test(await rpc.call('sessions.read', { id }))) await sleep(50);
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

const world = await createWorld();
try {
  const spoken = writeCorpus(world.home, CONVERSATIONS, 1e9 * scale);
  const size = execFileSync('find', [world.home, '-type', 'f', '-printf', '%s\n'], { encoding: 'utf8' });
  report(
    `Corpus of ${CONVERSATIONS} conversations`,
    size.split('\n').reduce((sum, bytes) => sum + bytes / 1e6, 0),
    'MB',
  );
  report('Of which prompts and answers', spoken / 1e6, 'MB');
  execFileSync('sync', ['--file-system', world.home]);

  await world.reins('ls');
  let { pid, rpc } = await startHost(world);
  const search = () => rpc.call('history.search', { text: QUERIES[below(QUERIES.length)]() });
  const typeKey = await openShell(world, rpc);
  const echoesAtRest = await sample(typeKey, KEY_INTERVAL_MS, ({ length }) => length === 100);
  const hostBefore = megabytes(pid, 'VmRSS');

  await rpc.call('state.watch', {});
  let progressEvents = 0;
  let indexed = false;
  rpc.on('historyProgress', () => progressEvents++);
  const [firstIndex, echoes, searchesMeanwhile] = await Promise.all([
    timed(() => rpc.call('history.refresh', {})).finally(() => {
      indexed = true;
    }),
    sample(typeKey, KEY_INTERVAL_MS, () => indexed),
    sample(search, SEARCH_INTERVAL_MS, () => indexed),
  ]);
  const indexer = indexerOf(pid);
  const indexingCpu = cpuSeconds(indexer);
  const { total } = await rpc.call('history.search', {});
  if (total !== CONVERSATIONS) throw new Error(`Only ${total} conversations were indexed.`);
  report('First index', firstIndex / 1000, 's', 30);
  report('  CPU time', indexingCpu, 's');
  report('  Progress events', progressEvents, '');
  report('  Search p95 meanwhile', percentile(searchesMeanwhile, 0.95), 'ms');
  report('  Echo p95 meanwhile', percentile(echoes, 0.95), 'ms', 16);
  report('  Echo p95 at rest', percentile(echoesAtRest, 0.95), 'ms');

  const searches = await sample(search, 0, ({ length }) => length === SEARCHES);
  report('Search p95', percentile(searches, 0.95), 'ms', 50);
  report('  Median', percentile(searches, 0.5), 'ms');
  report('  Mean CPU time', (1000 * (cpuSeconds(indexer) - indexingCpu)) / SEARCHES, 'ms');
  report('Usage of 30 days', await timed(() => rpc.call('usage.get', { days: 30 })), 'ms');
  report(
    'Extra memory at its peak',
    megabytes(indexer, 'VmHWM') + Math.max(0, megabytes(pid, 'VmRSS') - hostBefore),
    'MB',
    150,
  );

  await world.reins('quit', '--stop-all');
  await world.reins('ls');
  ({ pid, rpc } = await startHost(world));
  const warmStart = await timed(async () => {
    await rpc.call('history.refresh', {});
    await rpc.call('history.search', {});
  });
  report('Warm start, checked and listed', warmStart, 'ms', 1000);
  report('  CPU time', 1000 * cpuSeconds(indexerOf(pid)), 'ms');
  report('Index on disk', statSync(join(world.dataFolder, 'history.db')).size / 1e6, 'MB');
} finally {
  await world.dispose();
}

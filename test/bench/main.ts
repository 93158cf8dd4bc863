// Usage: node test/bench/main.ts --help. Needs a build, Linux, Xvfb and tmux; the browser's rows need Chromium.
import { spawnSync } from 'node:child_process';
import { Argument, InvalidArgumentError, program } from 'commander';
import { findProgram } from '../support/requires.ts';
import { BENCHMARKS } from './benchmarks/list.ts';
import { formatTable, summarise } from './rig/results.ts';
import { runOnce } from './rig/run.ts';
import { SCREEN } from './rig/window.ts';

const OWN_DISPLAY = 'REINS_BENCH_DISPLAY';

function positive(text) {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('It must be a number above 0.');
}

const describe = ({ name, about, optIn }) => `  ${name.padEnd(12)}${about}${optIn ? ' (only if named)' : ''}`;
program
  .name('npm run bench --')
  .addArgument(new Argument('[benchmark...]').choices(BENCHMARKS.map(({ name }) => name)))
  .option('--runs <count>', 'how many runs to take the median of', positive, 3)
  .option('--json', 'print JSON')
  .option('--minutes <count>', 'the length of "soak"', positive, 20)
  .option('--scale <factor>', 'the size of the corpus of "history"', positive, 1)
  .addHelpText('after', `\nBenchmarks:\n${BENCHMARKS.map(describe).join('\n')}`)
  .parse();

if (!['xvfb-run', 'tmux'].every(findProgram))
  program.error('The benchmarks need Linux and "sudo apt-get install xvfb xauth tmux".');

if (!process.env[OWN_DISPLAY]) {
  const display = ['--auto-servernum', `--server-args=-screen 0 ${SCREEN.width}x${SCREEN.height}x24`];
  const env = { ...process.env, [OWN_DISPLAY]: '1' };
  process.exit(spawnSync('xvfb-run', [...display, ...process.argv], { env, stdio: 'inherit' }).status ?? 1);
}

const options = program.opts();
const chosen = BENCHMARKS.filter(({ name, optIn }) =>
  program.args.length > 0 ? program.args.includes(name) : !optIn,
);
const samples = [];
for (const benchmark of chosen) {
  const start = performance.now();
  for (let run = 0; run < (benchmark.once ? 1 : options.runs); run++)
    samples.push(...(await runOnce(benchmark, options)));
  console.error(`${benchmark.name} took ${Math.round((performance.now() - start) / 1000)} s`);
}

const rows = summarise(samples);
console.log(options.json ? JSON.stringify(rows, null, 2) : formatTable(rows));
process.exitCode = rows.some(({ verdict }) => verdict === 'failed') ? 1 : 0;

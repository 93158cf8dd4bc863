// Usage: node scripts/run.mjs <task> [argument...]. Every npm script comes through here, and so installs what it needs.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { Failure, ROOT, run, runScript, succeeds } from './command.mjs';
import { ensureElectron, ensureNode, ensurePackages, STAND_IN } from './setup.mjs';
import { withoutNpm } from './user-env.mjs';

const LIVE_CLIS = 'test/live-clis';
const SHORT_SOAK = ['--seed=1', '--sessions=6', '--faults=14'];
const USER_ENV = withoutNpm(process.env);

/** TypeScript, so it loads only once the Node is new enough. */
const desktop = () => import('../src/main/cli/desktop-runtime.ts');

async function ensureElectronForUse() {
  const { acceptsStandIn } = await desktop();
  await ensureElectron({ acceptStandIn: acceptsStandIn(process.env) });
}

/** Words that run a command with no network but loopback, so that the real CLIs can reach only the mock. */
function offline() {
  const asRoot = process.getuid() === 0;
  const unshare = ['unshare', '--net', ...(asRoot ? [] : ['--map-current-user', '--keep-caps'])];
  const dropCapabilities = asRoot ? [] : ['setpriv', '--inh-caps=-all', '--ambient-caps=-all'];
  const words = [...unshare, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...dropCapabilities];
  if (succeeds([...words, 'true'])) return words;
  console.error('No network namespace is to be had here, so the tests run with the network.');
  return [];
}

const build = (parts = []) => run(['node', 'scripts/build.mjs', ...parts]);
const typecheck = () => run(['tsc', '--build']);

async function lint() {
  await run(['biome', 'check', '--error-on-warnings']);
  await run(['node', 'scripts/check-boundaries.mjs']);
  await run(['knip']);
}

async function vitest(args = []) {
  await ensurePackages(LIVE_CLIS);
  await run([...offline(), 'vitest', 'run', ...args]);
}

async function playwright(args = []) {
  await ensurePackages(LIVE_CLIS);
  await ensureElectron({ acceptStandIn: true });
  await run([...offline(), 'playwright', 'test', ...args]);
}

async function soak(args) {
  await ensurePackages(LIVE_CLIS);
  await ensureElectron({ acceptStandIn: true });
  await run([...offline(), 'node', 'test/soak/main.ts', ...args]);
}

/** Runs `work` with Reins installed in each way, outside the checkout. */
async function withInstalls(work) {
  await ensureElectron({ acceptStandIn: true });
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'reins-installs-')));
  try {
    await run(['node', 'test/installs/make.ts', folder]);
    process.env.REINS_INSTALLS = folder;
    await work();
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const TASKS = {
  build,
  typecheck,
  lint,
  format: (paths) => run(['biome', 'check', '--write', ...paths]),

  async start(args) {
    if ((await desktop()).hasDisplay(process.env)) await ensureElectronForUse();
    await build();
    // npm has moved to the package's folder, but a path argument is relative to the user's.
    await run([join(ROOT, 'bin/reins'), '--foreground', ...args], {
      cwd: process.env.INIT_CWD,
      env: USER_ENV,
    });
  },

  async dev() {
    await ensureElectronForUse();
    await run([process.execPath, 'scripts/dev.mjs'], { env: USER_ENV });
  },

  async test(args) {
    if (args.length > 0)
      throw new Failure('To choose tests, use "npm run test:node -- …" or "npm run test:e2e -- …".', 2);
    for (const step of [lint, typecheck, build, vitest]) await step();
    await (process.platform === 'linux' ? withInstalls(playwright) : playwright());
    if (process.env.CI || (process.platform === 'linux' && process.getuid() === 0)) await soak(SHORT_SOAK);
    else console.error('Skipped the fault run, which needs root on Linux.');
  },
  'test:node': (args) => build().then(() => vitest(args)),
  'test:installs': (args) => withInstalls(() => playwright(['--project=installs', ...args])),
  'test:e2e': (args) => build().then(() => playwright(args)),

  async bench(args) {
    await ensureElectron({ acceptStandIn: true });
    await build();
    await run([...offline(), 'node', 'test/bench/main.ts', ...args]);
  },

  soak: (args) => build().then(() => soak(args)),

  'harness:new': (args) => run(['node', 'scripts/new-harness.mjs', ...args]),
  docs: () => run(['node', 'scripts/write-docs.mjs']),

  async record(names) {
    await ensurePackages(LIVE_CLIS);
    await run([...offline(), 'node', 'test/record/main.ts', ...names]);
  },

  async eval(harnesses) {
    await ensurePackages(LIVE_CLIS);
    await build();
    await run([...offline(), 'node', 'test/eval/main.ts', ...harnesses]);
  },

  async package(args) {
    const { acceptsStandIn, downloadedElectron, standInFolder } = await desktop();
    await ensureElectronForUse();
    await build();
    const standIn = [`-c.electronDist=${standInFolder(ROOT)}`, `-c.electronVersion=${STAND_IN.version}`];
    const useStandIn = acceptsStandIn(process.env) && !downloadedElectron(ROOT);
    const targets = args.some((arg) => /^--(linux|mac|win)$/.test(arg)) ? [] : ['--dir'];
    await run(['electron-builder', ...targets, '--publish=never', ...(useStandIn ? standIn : []), ...args]);
  },
};

async function main([name, ...args]) {
  if (!Object.hasOwn(TASKS, name)) throw new Failure(`The tasks are: ${Object.keys(TASKS).join(', ')}.`, 2);
  const node = await ensureNode();
  if (node !== process.execPath) return run([node, import.meta.filename, name, ...args]);
  process.env.PATH = [join(ROOT, 'node_modules/.bin'), dirname(node), process.env.PATH].join(delimiter);
  await Promise.all(['.', ...(name === 'test' ? [LIVE_CLIS] : [])].map(ensurePackages));
  await TASKS[name](args);
}

await runScript(() => main(process.argv.slice(2)));

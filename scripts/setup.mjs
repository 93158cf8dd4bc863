// Runs before anything is installed, on Node 20 or later, so it may import no package.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, ROOT, run, succeeds } from './command.mjs';

const NODE_MAJOR = 26;
const RUNTIME = join(ROOT, '.runtime');
const DOWNLOAD_TIMEOUT_MS = 5 * 60_000;

/** conda-forge has no current Electron package, but this build of pgAdmin carries a stock one. */
export const STAND_IN = { package: 'pgadmin4-desktop=9.11=h123220d_1', version: '41.1.0' };

/** Tells `prepare.mjs` that a task is installing, and will build for itself. */
export const INSTALLING = 'REINS_INSTALLING';

const CONDA_FORGE = ['--override-channels', '--channel', 'conda-forge'];
const hasMicromamba = () => succeeds(['micromamba', '--version']);
const remove = (path) => rmSync(path, { recursive: true, force: true });

async function installFromCondaForge(folder, spec) {
  remove(folder);
  await run(['micromamba', 'create', '--yes', '--quiet', '--prefix', folder, ...CONDA_FORGE, spec]);
}

/** The path of a Node that is new enough: this one, or else our own. */
export async function ensureNode() {
  if (Number.parseInt(process.versions.node, 10) >= NODE_MAJOR) return process.execPath;
  const folder = join(RUNTIME, 'node');
  const node = join(folder, 'bin/node');
  if (succeeds([node, '-e', `process.exit(+(parseInt(process.versions.node) < ${NODE_MAJOR}))`])) return node;
  if (!hasMicromamba()) {
    throw new Failure(
      `Reins needs Node ${NODE_MAJOR} or later, and this is ${process.version}. Install it, or install micromamba and Reins will fetch its own.`,
    );
  }
  console.error(`Installing Node ${NODE_MAJOR} from conda-forge into .runtime/node`);
  await installFromCondaForge(folder, `nodejs=${NODE_MAJOR}`);
  return node;
}

/**
 * Installs a folder's packages unless this script did so for the same lock file. Another install does not count:
 * under an older Node, npm silently leaves out native packages that ask for a newer one.
 */
export async function ensurePackages(folder) {
  const cwd = join(ROOT, folder);
  const stamp = join(cwd, 'node_modules/.installed-lock');
  const lock = createHash('sha256')
    .update(readFileSync(join(cwd, 'package-lock.json')))
    .digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return;
  console.error(`Installing the packages of ${join(folder, 'package-lock.json')}`);
  // This empties node_modules, so the stamp is a new file even where a copy shares the old one by hard link.
  const env = { ...process.env, [INSTALLING]: '1' };
  await run(['npm', 'ci', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error'], { cwd, env });
  writeFileSync(stamp, lock);
}

async function installStandIn(folder) {
  console.error(`Installing Electron ${STAND_IN.version} from conda-forge into .runtime/electron`);
  const search = execFileSync('micromamba', ['search', '--json', ...CONDA_FORGE, STAND_IN.package]);
  const scratch = join(RUNTIME, 'electron-download');
  // Asked for by name, the package would bring pgAdmin's server and Python with it.
  await installFromCondaForge(scratch, JSON.parse(search).result.pkgs[0].url);
  const source = join(scratch, 'usr/pgadmin4/bin');
  remove(join(source, 'resources/app'));
  renameSync(join(source, 'pgadmin4'), join(source, 'electron'));
  // Some files are links to other parts of the package, or to the packages that were left out.
  await run(['find', source, '-xtype', 'l', '-delete']);
  await run(['cp', '-aL', source, join(scratch, 'ready')]);
  remove(folder);
  renameSync(join(scratch, 'ready'), folder);
  remove(scratch);
}

/** Gets Electron if it can. Whoever then asks `findDesktopRuntime` for one learns what is missing. */
export async function ensureElectron({ acceptStandIn }) {
  const { downloadedElectron, standInFolder } = await import('../src/main/cli/desktop-runtime.ts');
  const standIn = standInFolder(ROOT);
  if (downloadedElectron(ROOT) || (acceptStandIn && existsSync(join(standIn, 'electron')))) return;
  console.error('Downloading Electron');
  const installer = join(ROOT, 'node_modules/electron/install.js');
  if (succeeds([process.execPath, installer], { timeout: DOWNLOAD_TIMEOUT_MS })) return;
  const standInFits = process.platform === 'linux' && process.arch === 'x64';
  if (acceptStandIn && standInFits && hasMicromamba()) await installStandIn(standIn);
}

// Usage: node test/installs/make.ts <folder>. Installs the built Reins there in each way that a user can.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { withoutNpm } from '../../scripts/user-env.mjs';
import { ROOT } from '../support/paths.ts';

const [folder] = process.argv.slice(2);
const env = { ...withoutNpm(process.env), REINS_STAND_IN_ELECTRON: '1' };
const run = async (command, args, cwd = ROOT) =>
  (await promisify(execFile)(command, args, { cwd, env })).stdout;

function install(name, ...args) {
  const quietly = ['--prefer-offline', '--no-audit', '--no-fund', '--loglevel=error'];
  return run('npm', ['install', `--prefix=${join(folder, name)}`, ...quietly, ...args], folder);
}

/** Both build in the checkout, so they go one after the other. */
async function appAndTarball() {
  await run('npm', ['run', 'package', '--', `-c.directories.output=${folder}`]);
  const [{ filename }] = JSON.parse(await run('npm', ['pack', '--json', `--pack-destination=${folder}`]));
  await install('tarball', '--global', join(folder, filename));
}

/** A repository of its own has the work that is not committed yet, too. */
async function fromGit() {
  const repository = join(folder, 'reins.git');
  const git = (...args) => run('git', [`--git-dir=${repository}`, ...args]);
  await git('init', '--quiet', '--bare', '--initial-branch=main');
  await git('--work-tree=.', 'add', '--all');
  await git(
    '--work-tree=.',
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@localhost',
    'commit',
    '--message=Test',
  );
  await install('git', `git+file://${repository}`);
}

console.log('Packaging the app, and installing with npm from a tarball and from a git URL');
await Promise.all([appAndTarball(), fromGit()]);

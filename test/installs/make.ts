// Usage: node test/installs/make.ts <folder>. Installs the built Reins there in each way that a user can.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { withoutNpm } from '../../scripts/user-env.mjs';
import { ROOT } from '../support/paths.ts';

const [folder] = process.argv.slice(2);
const env = { ...withoutNpm(process.env), REINS_STAND_IN_ELECTRON: '1' };
const run = (command, args, cwd = ROOT) => execFileSync(command, args, { cwd, env, encoding: 'utf8' }).trim();

function install(name, ...args) {
  const quietly = ['--prefer-offline', '--no-audit', '--no-fund', '--loglevel=error'];
  run('npm', ['install', `--prefix=${join(folder, name)}`, ...quietly, ...args], folder);
}

console.log('Packaging the app');
run('npm', ['run', 'package', '--', '--linux', 'dir', `-c.directories.output=${folder}`]);

console.log('Installing from a tarball');
const [{ filename }] = JSON.parse(run('npm', ['pack', '--json', `--pack-destination=${folder}`]));
install('tarball', '--global', join(folder, filename));

console.log('Installing from a git URL');
// A repository of its own has the work that is not committed yet, too.
const repository = join(folder, 'reins.git');
const git = (...args) => run('git', [`--git-dir=${repository}`, ...args]);
git('init', '--quiet', '--bare', '--initial-branch=main');
git('--work-tree=.', 'add', '--all');
git('--work-tree=.', '-c', 'user.name=Test', '-c', 'user.email=test@localhost', 'commit', '--message=Test');
install('git', `git+file://${repository}`);

import { existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { LocalMachine } from '../../machines/local-machine.ts';
import { git, gitText } from '../git.ts';

function setUp(env = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'reins-git-')));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const machine = new LocalMachine({ PATH: process.env.PATH ?? '', HOME: folder, ...env });
  machine.login.state = { status: 'ready' };
  return { folder, machine };
}

test("neither inherited variables nor a repository's monitor have any effect", async () => {
  const { folder, machine } = setUp({ GIT_DIR: '/nowhere' });
  await git(machine, folder, ['init']);
  await git(machine, folder, ['config', 'core.fsmonitor', 'touch ran']);
  writeFileSync(join(folder, 'a'), '');
  await git(machine, folder, ['add', 'a']);
  expect(await gitText(machine, folder, ['status', '--porcelain'])).toBe('A  a');
  expect(existsSync(join(folder, 'ran'))).toBe(false);
});

test('a failure names its cause', async () => {
  const { folder, machine } = setUp();
  await expect(git(machine, folder, ['status'])).rejects.toThrow(/not a git repository/);
  await expect(git(machine, join(folder, 'gone'), ['status'])).rejects.toThrow(/is gone/);
  await expect(git(machine, folder, ['status'], { env: { PATH: folder } })).rejects.toThrow(/not installed/);
});

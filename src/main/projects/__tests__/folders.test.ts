import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { LocalMachine } from '../../machines/local-machine.ts';
import { completeFolder, confine } from '../folders.ts';
import { readBranch } from '../git-branch.ts';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'reins-folders-')));
const local = new LocalMachine({});
const project = { name: 'app', host: null, path: join(root, 'app') };
for (const folder of ['app/src', 'app/..dots', 'app/.git/worktrees/side', 'app-other']) {
  mkdirSync(join(root, folder), { recursive: true });
}
symlinkSync(root, join(project.path, 'up'));
symlinkSync('src', join(project.path, 'same'));
afterAll(() => rmSync(root, { recursive: true }));

test('no spelling of a folder leads out of the project', async () => {
  const inside = ['', '/src', '/..dots'].map((name) => project.path + name);
  const step = fc.constantFrom('..', '.', 'src', '..dots', 'up', 'same', 'app', 'app-other');
  const accepted = new Set();
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 4 }), async (steps) => {
      try {
        accepted.add(await confine(local, project, `${project.path}/${steps.join('/')}`));
      } catch (error) {
        expect(error.message).toMatch(/outside the project|does not exist/);
      }
    }),
    { seed: 17, numRuns: 1000 },
  );
  expect([...accepted].sort()).toEqual(inside.sort());
});

test('completion lists folders and links to them, and hidden ones only when asked', async () => {
  const names = async (typed) =>
    (await completeFolder(local, `${project.path}/${typed}`)).map((path) => path.split('/').at(-1));
  expect([await names(''), await names('S'), await names('.g'), await names('no/')]).toEqual([
    ['same', 'src', 'up'],
    ['same', 'src'],
    ['.git'],
    [],
  ]);
});

test('the branch is read from a subfolder, a worktree and a detached head', async () => {
  writeFileSync(join(project.path, '.git/HEAD'), 'ref: refs/heads/fix/größe\r\n');
  writeFileSync(join(project.path, '.git/worktrees/side/HEAD'), `${'abc1234'.padEnd(40, '0')}\n`);
  writeFileSync(join(root, 'app-other/.git'), 'gitdir: ../app/.git/worktrees/side\n');
  expect(await readBranch(local, join(project.path, 'src'))).toBe('fix/größe');
  expect(await readBranch(local, join(root, 'app-other'))).toBe('abc1234');
});

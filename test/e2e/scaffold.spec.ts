import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { _electron } from '@playwright/test';
import { findDesktopRuntime, STAND_IN_SWITCH } from '../../src/main/cli/desktop-runtime.ts';
import { ROOT } from '../support/paths.ts';
import { expect, test } from '../support/playwright.ts';
import { windowOf } from './window-driver.ts';

const TOY = `#!/bin/sh
[ "$1" = --version ] && exec echo 1.2.3
printf 'toy heard [%s]\\n\\033]7501;state=idle\\007' "$*"
exec cat
`;

/** A copy of the source with nothing to commit, which shares this checkout's packages. */
function copyCheckout(world) {
  const root = join(world.home, 'checkout');
  const inCopy = (command, ...args) =>
    execFileSync(command, args, {
      cwd: root,
      env: { ...world.env, PATH: `${ROOT}/node_modules/.bin:${world.env.PATH}` },
      encoding: 'utf8',
    });
  const files = execFileSync('git', ['ls-files', '--cached', '--others', '--exclude-standard'], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  for (const file of files.trim().split('\n')) cpSync(join(ROOT, file), join(root, file));
  cpSync(join(ROOT, 'out'), join(root, 'out'), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(root, 'node_modules'));
  inCopy('git', 'init', '--quiet');
  inCopy('git', 'add', '--all');
  return { root, inCopy };
}

// `openApp` is named for its check that there is an Electron and a display.
test('a scaffolded harness is one folder and one roster entry, and launches', async ({
  world,
  openApp: _,
}) => {
  test.slow();
  const { root, inCopy } = copyCheckout(world);
  inCopy('node', 'scripts/new-harness.mjs', 'toy');
  expect(inCopy('git', 'ls-files', '--others', '--directory', '--exclude-standard')).toBe(
    'src/main/harness/toy/\n',
  );
  expect(inCopy('git', 'diff', '--name-only')).toBe('src/main/harness/registry.ts\n');
  const added = inCopy('git', 'diff', '--word-diff=porcelain', '--word-diff-regex=[a-z]+').match(
    /^[+-][^+-].*/gm,
  );
  expect(added).toEqual([expect.stringMatching(/^\+.*toy.*toy\/registration/), '+toy']);
  inCopy('vitest', 'run', '--project=unit', 'harness/toy');
  inCopy('node', 'scripts/build.mjs', 'electron');

  for (const [id, cause] of [
    ['toy', /is taken/],
    ['Bad Name', /cannot be an id/],
    ['default', /cannot be an id/],
  ]) {
    const { status, stderr } = spawnSync(process.execPath, ['scripts/new-harness.mjs', id], {
      cwd: root,
      encoding: 'utf8',
    });
    expect([status !== 0, stderr]).toEqual([true, expect.stringMatching(cause)]);
  }

  world.write('bin/toy', TOY, 0o755);
  world.env.PATH = `${world.home}/bin:${world.env.PATH}`;
  const { command, args } = findDesktopRuntime(ROOT, { ...process.env, [STAND_IN_SWITCH]: '1' });
  const app = await _electron.launch({ executablePath: command, args: args.with(-1, root), env: world.env });
  const ui = windowOf(await app.firstWindow());
  await ui.addProject(world.project);
  await ui.choose('Agent', 'Toy');
  await ui.prompt.fill('from the window');
  await ui.prompt.press('Enter');
  await expect(ui.focusedPane).toContainText('toy heard [-- from the window]');

  const id = await world.reins.run('toy', '--model', 'small', '--prompt', '-x');
  await expect.poll(() => world.reins.read(id)).toContain('toy heard [--model small -- -x]');
});

import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { FuseState, FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { windowOf } from '../e2e/window-driver.ts';
import { setUpAssistant } from '../support/assistant.ts';
import { answerTo } from '../support/mock-model/script.ts';
import { expect, test } from '../support/playwright.ts';
import { envOf } from '../support/processes.ts';
import { reinsDriver } from '../support/reins.ts';
import { INSTALLS, installApp, openPackaged, PROGRAM, UNPACKED } from './packaged-app.ts';

const commandOf = ({ project, env }, path) => reinsDriver(project, env, path);

async function expectAnswer(reins, id, prompt) {
  await expect.poll(() => reins.read(id)).toContain(answerTo(prompt));
  await reins.wait(id, 'idle');
}

async function say(reins, id, prompt) {
  await reins.send(id, prompt);
  await expectAnswer(reins, id, prompt);
}

/** An agent answers, outlives the host, and resumes after a power cut. Each helper process is used once. */
async function mainJob(world, reins) {
  await setUpAssistant({ ...world, reins });
  const id = await reins.run('claude', '--prompt=amber first');
  await expectAnswer(reins, id, 'amber first');
  const { pid } = await reins.session(id);
  await reins('quit');
  expect(await reins.session(id)).toMatchObject({ pid, state: 'idle' });

  await world.killEverything();
  await reins('resume', id);
  await reins.wait(id, 'idle');
  await say(reins, id, 'birch');
  expect(world.model.requests.at(-1).prompts).toEqual(['amber first', 'birch']);

  await expect.poll(() => reins('history', 'search', 'amber')).toContain('amber');
  expect(await reins('assistant', 'ask', 'coral')).toContain(answerTo('coral'));
  const confined = await reins.run('shell', '--sandbox');
  await reins.send(confined, 'touch ~/outside');
  await expect.poll(() => reins.read(confined)).toContain('Read-only file system');
}

async function installCommand(world, page) {
  await expect(page.getByRole('combobox', { name: 'Project folder' })).toBeVisible();
  await windowOf(page).command('Install the reins command');
  await expect(page.getByRole('status')).toContainText('.local/bin');
  return commandOf(world, join(world.home, '.local/bin/reins'));
}

for (const [source, path] of [
  ['a tarball', 'tarball/bin/reins'],
  ['a git URL', 'git/node_modules/.bin/reins'],
]) {
  test(`the command that npm installs from ${source} does the main job, and serves the interface`, async ({
    world,
    systemBrowser,
  }) => {
    const reins = commandOf(world, join(INSTALLS, path));
    await mainJob(world, reins);
    expect((await reins.attempt()).stderr).toContain('"reins serve" works in a browser');
    const page = await systemBrowser.newPage();
    await page.goto(await reins.serve());
    await expect(windowOf(page).rows).toHaveCount(2);
  });
}

test('the packaged app installs its command, which does the main job and opens the app', async ({
  world,
}) => {
  expect(await getCurrentFuseWire(join(UNPACKED, PROGRAM))).toMatchObject({
    [FuseV1Options.EnableNodeCliInspectArguments]: FuseState.DISABLE,
    [FuseV1Options.OnlyLoadAppFromAsar]: FuseState.ENABLE,
  });
  world.env.ASSISTANT_KEY = 'set before the app starts';
  const reins = await installCommand(world, await openPackaged(world, UNPACKED));
  await mainJob(world, reins);
  await reins();
  expect(await reins.status()).toMatchObject({ kind: 'desktop' });
});

test('an update under a running agent leaves it in the old keeper, and starts the next in a new one', async ({
  world,
}) => {
  const folder = join(world.home, 'Reins app');
  installApp(folder);
  const reins = await installCommand(world, await openPackaged(world, folder));
  await reins('project', 'add', '.');
  const id = await reins.run('claude', '--prompt=amber first');
  await expectAnswer(reins, id, 'amber first');
  const [{ pid }, { keeperPids: old }] = [await reins.session(id), await reins.status()];

  installApp(folder, '9.9.9');
  await say(reins, id, 'birch');
  await reins('quit');
  const ui = windowOf(await openPackaged(world, folder));
  expect(await reins('--version')).toBe('9.9.9');

  await ui.row(id).click();
  await expect(ui.focusedPane).toContainText(answerTo('birch'));
  await say(reins, id, 'coral');
  expect(await reins.session(id)).toMatchObject({ pid });
  const next = await reins.run('shell');
  const { keeperPids } = await reins.status();
  expect(keeperPids).toEqual([...old, expect.any(Number)]);

  await reins('stop', id);
  await expect.poll(async () => (await reins.status()).keeperPids).toEqual(keeperPids.slice(1));
  expect(await reins.session(next)).toMatchObject({ state: 'idle' });
});

test('an AppImage runs from a copy, which outlasts its mount and gives way to the next', async ({
  world,
}) => {
  const mount = join(world.home, 'mount');
  const copies = join(world.home, '.local/lib/reins');
  const env = {
    APPDIR: mount,
    APPIMAGE: 'Reins.AppImage',
    ARGV0: 'Reins',
    LD_LIBRARY_PATH: `${mount}/usr/lib`,
  };
  installApp(mount);
  const reins = await installCommand(world, await openPackaged(world, mount, env));
  rmSync(mount, { recursive: true });
  await reins('project', 'add', '.');
  const id = await reins.run('shell');
  const { pid } = await reins.session(id);
  for (const name of Object.keys(env)) expect(envOf(pid)).not.toHaveProperty(name);
  await reins('quit');

  installApp(mount, '9.9.9');
  await openPackaged(world, mount, env);
  await expect.poll(() => readdirSync(copies)).toEqual([expect.stringMatching(/^9\.9\.9-/)]);
  expect(await reins('--version')).toBe('9.9.9');
  await reins.send(id, 'touch alive');
  await expect.poll(() => existsSync(join(world.project, 'alive'))).toBe(true);
});

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/playwright.ts';
import { windowOf } from './window-driver.ts';

const FAKE_CLI = '#!/bin/sh\necho "9.8.7 (fake)"\n';

/** Leaves only `~/bin` for CLIs, which only the login shell knows about. */
function withoutClis(world, profile = '') {
  world.env.PATH = '/usr/bin:/bin';
  world.write('.profile', `${profile}\nexport PATH="$HOME/bin:/usr/bin:/bin"\n`);
}

test('the first run asks for a folder, says what is wrong with one, and completes a path', async ({
  world,
  desktop: { page },
}) => {
  const ui = windowOf(page);
  const field = page.getByRole('combobox', { name: 'Project folder' });
  await expect(field).toBeFocused();
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await expect(page.getByRole('region', { name: 'CLIs on this machine' })).toContainText('Shell');

  for (const [path, error] of [
    ['~/nowhere', 'does not exist'],
    ['~/.profile', 'is a file'],
    ['project', 'not a full path'],
  ]) {
    await field.fill(path);
    await field.press('Enter');
    await expect(page.getByRole('alert')).toContainText(error);
    await expect(field).toHaveValue(path);
  }

  await field.fill('~/pro');
  await expect(page.getByRole('option', { name: 'project' })).toBeVisible();
  await field.press('Tab');
  await expect(field).toHaveValue('~/project/');
  await field.press('Enter');
  await expect(ui.prompt).toBeFocused();

  mkdirSync(join(world.home, 'second'));
  await ui.shortcut('O');
  await ui.addProject('~/second');
  await expect(page.getByRole('combobox', { name: 'Project', exact: true })).toHaveText('second');
  await expect(ui.sidebar.getByRole('region')).toHaveText([/project/, /second/]);
});

test('a missing CLI says how to install it, and is found once it is there', async ({ world, openApp }) => {
  withoutClis(world);
  const { page } = await openApp();
  const ui = windowOf(page);
  await expect(page.getByText('npm install -g @openai/codex')).toBeVisible();

  await ui.addProject(world.project);
  const agent = page.getByRole('combobox', { name: 'Agent' });
  await expect(agent).toHaveText('Shell');
  await agent.click();
  await expect(page.getByRole('option', { name: 'Codex' })).toBeDisabled();
  await expect(page.getByRole('option', { name: 'Codex' })).toContainText('no "codex" on your PATH');
  await page.keyboard.press('Escape');

  world.write('bin/codex', FAKE_CLI, 0o755);
  await ui.button('Check again').click();
  await expect(page.getByRole('region', { name: 'Agents' })).toBeHidden();
  await expect(agent).toHaveText('Codex');
});

test('a launch that takes a while leaves the keyboard where the user has gone since', async ({
  world,
  openApp,
}) => {
  withoutClis(world);
  world.write(
    '.bash_profile',
    '. ~/.profile; case "$BASH_EXECUTION_STRING" in ?*) until [ -e ~/go ]; do sleep 0.1; done;; esac',
  );
  world.write('bin/claude', FAKE_CLI, 0o755);
  const ui = windowOf((await openApp()).page);
  await ui.addProject(world.project);
  const shell = await ui.openTerminal();
  await ui.shortcut('N');
  await ui.prompt.fill('a slow start');
  await ui.prompt.press('Enter');
  await expect(ui.button('Launching…')).toBeVisible();
  await ui.row(shell).click();

  world.write('go', '');
  await expect(ui.rows.last()).toHaveAttribute('data-state', 'exited');
  await ui.type('echo here-$((5+5))');
  await expect(ui.pane(shell)).toContainText('here-10');
});

test('the reins command opens the launcher on its folder', async ({ world, desktop: { page } }) => {
  const ui = windowOf(page);
  await ui.addProject(world.project);
  await ui.openTerminal();
  mkdirSync(join(world.home, 'second'));
  await world.reins(join(world.home, 'second'));
  await expect(page.getByRole('combobox', { name: 'Project', exact: true })).toHaveText('second');
});

test('a slow login shell leaves the window usable, and its CLIs are found without a restart', async ({
  world,
  openApp,
}) => {
  // It takes 8 s, and longer if the test has not yet seen the window waiting.
  withoutClis(world, 'sleep 8; until [ -e "$HOME/go" ]; do sleep 0.1; done');
  world.write('bin/claude', FAKE_CLI, 0o755);
  const { page } = await openApp();
  const ui = windowOf(page);
  const waiting = page.getByText('Waiting for your login shell');
  await expect(waiting).toBeVisible();

  await ui.addProject(world.project);
  await ui.prompt.fill('typed while waiting');
  await expect(waiting).toBeVisible();

  world.write('go', '');
  await expect(waiting).toBeHidden();
  await expect(ui.prompt).toHaveValue('typed while waiting');
  await ui.shortcut('Comma');
  await page.getByRole('tab', { name: 'Claude Code' }).click();
  await expect(page.getByRole('tabpanel')).toContainText('9.8.7');
});

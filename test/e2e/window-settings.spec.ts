import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/playwright.ts';
import { windowOf } from './window-driver.ts';

const fileOf = (world) => join(world.dataFolder, 'settings.json');

test('settings take effect at once, reach the file and shape the launcher', async ({
  world,
  desktop: { page },
}) => {
  const ui = windowOf(page);
  const saved = () => JSON.parse(readFileSync(fileOf(world), 'utf8'));
  await ui.addProject(world.project);
  await ui.shortcut('Comma');
  await expect(page.getByRole('dialog', { name: 'Settings' })).toContainText(fileOf(world));

  for (const theme of ['Dark', 'Light']) {
    await ui.choose('Theme', theme);
    await expect(page.locator('html')).toHaveAttribute('data-theme', theme.toLowerCase());
  }
  await ui.choose('Default policy', 'Auto');
  await ui.choose('Widest policy', 'Accept edits');
  await page.getByRole('textbox', { name: 'Guidance' }).fill('Be brief.');

  await page.getByRole('tab', { name: 'Codex' }).click();
  await page.getByRole('switch', { name: 'Enabled' }).click();
  await page.getByRole('tab', { name: 'Claude Code' }).click();
  await page.getByRole('combobox', { name: 'Model' }).click();
  await page.keyboard.type('my-own-model');
  await expect(page.getByRole('option', { selected: true })).toContainText('my-own-model');
  await page.keyboard.press('Enter');
  const extra = page.getByRole('textbox', { name: 'Extra arguments' });
  await extra.fill('--not-a-flag');
  await extra.blur();
  await expect(page.getByRole('alert')).toContainText('"--not-a-flag" is not allowed');
  await expect(extra).toHaveValue('--not-a-flag');
  await extra.fill('--verbose');
  await page.keyboard.press('Escape');

  await expect.poll(saved).toMatchObject({
    theme: 'light',
    guidance: 'Be brief.',
    harnesses: { codex: { enabled: false }, claude: { model: 'my-own-model', extraArgs: ['--verbose'] } },
  });
  await expect(ui.prompt).toBeFocused();
  await expect(page.getByRole('combobox', { name: 'Model' })).toHaveText('my-own-model');
  const policy = page.getByRole('combobox', { name: 'Policy' });
  await expect(policy).toHaveText('Accept edits');
  await policy.click();
  await expect(page.getByRole('option', { name: 'Unrestricted' })).toBeDisabled();
  await page.keyboard.press('Escape');
  await page.getByRole('combobox', { name: 'Agent' }).click();
  await expect(page.getByRole('option', { name: 'Codex' })).toContainText('turned off');
});

test('a broken settings file shows its error, and a refused launch keeps the prompt', async ({
  world,
  desktop: { page },
}) => {
  const ui = windowOf(page);
  await ui.addProject(world.project);
  await ui.prompt.fill('a long and careful prompt');

  writeFileSync(fileOf(world), '{\n  "theme": dark\n}');
  const banner = page.getByRole('alert').filter({ hasText: 'Nothing can be launched' });
  await expect(banner).toContainText('Line 2');
  await ui.prompt.press('Enter');
  await expect(ui.focusedPane.getByRole('alert')).toContainText('Line 2');
  await expect(ui.prompt).toHaveValue('a long and careful prompt');
  await expect(ui.rows).toHaveCount(0);

  writeFileSync(fileOf(world), '{ "theme": "dark" }');
  await expect(banner).toBeHidden();
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
});

test('a shortcut is changed by keyboard, takes another’s place, and goes back to its default', async ({
  world,
  desktop: { page },
}) => {
  const ui = windowOf(page);
  const dialog = (name) => page.getByRole('dialog', { name });
  async function record(name, ...chords) {
    await page.getByRole('button', { name }).focus();
    for (const keys of ['Enter', ...chords]) await page.keyboard.press(keys);
  }
  async function openShortcuts() {
    await ui.shortcut('Comma');
    await page.getByRole('tab', { name: 'Shortcuts' }).click();
  }
  await ui.addProject(world.project);
  await openShortcuts();
  await record(/^Inbox:/, 'x');
  await expect(page.getByRole('alert')).toContainText('needs Ctrl');
  await page.keyboard.press('Escape');
  await record(/^Inbox:/, 'Control+Shift+P');
  await expect(ui.button('Board: None')).toBeVisible();
  await record(/^Worktrees:/, 'F6');
  await expect(ui.button('Worktrees: F6')).toBeVisible();
  await page.keyboard.press('Escape');

  await ui.shortcut('L');
  await ui.shortcut('P');
  await expect(dialog('Inbox')).toBeVisible();
  await page.keyboard.press('F6');
  await expect(dialog('Worktrees')).toBeVisible();
  expect(await world.reins('config', 'get', 'shortcuts.inbox')).toContain('Ctrl+Shift+P');

  await openShortcuts();
  await ui.button('Reset the shortcut of Inbox').click();
  await expect(ui.button('Board: Ctrl+Shift+P')).toBeVisible();
});

import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { setUpAssistant } from '../support/assistant.ts';
import { cases } from '../support/breadth.ts';
import { writeChecks } from '../support/checks.ts';
import { ask } from '../support/mock-model/script.ts';
import { expect, PHONE, test } from '../support/playwright.ts';
import { FIRST_COMMIT, shIn } from '../support/worktrees.ts';
import { windowOf } from './window-driver.ts';

/** A folder. With it, every screen is also saved there in each size and theme. */
const PICTURES = process.env.REINS_SCREENSHOTS;
const SIZES = {
  small: { width: 900, height: 600 },
  ...(PICTURES && { large: { width: 1920, height: 1080 }, phone: PHONE.viewport }),
};
const DIALOGS = [
  ...['Inbox', 'Board', 'History', 'Usage', 'Send and queue prompts', 'Hand off', 'Goal', 'Repeat a prompt'],
  ...['Rewind files', 'Schedules', 'Evaluate agents', 'Worktrees', 'Add project', 'Words to a command'],
];
/** The others share their colours. */
const IN_BOTH_THEMES = ['Session', 'Inbox', 'Toggle changes', 'Settings General'];
const PANELS = ['Toggle details', 'Toggle changes', 'Toggle checks', 'Toggle assistant'];
const SETTINGS = [
  ...['General', 'Personas', 'Assistant', 'Packs', 'Hosts', 'Browser and phone'],
  ...['Harnesses', 'Claude Code', 'Shortcuts'],
];

/** Gives a function that examines what the page shows now, and adds what is serious to `found`. */
function examiner(page, found) {
  // A program's own colours are not ours to change.
  const axe = () => new AxeBuilder({ page }).setLegacyMode().exclude('.xterm-rows');
  return async (name) => {
    const schemes =
      PICTURES || IN_BOTH_THEMES.includes(name) ? ['dark', 'light'] : cases(['dark'], ['light']);
    for (const [size, viewport] of Object.entries(SIZES)) {
      await page.setViewportSize(viewport);
      for (const colorScheme of schemes) {
        await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
        await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
        if (size === 'small') {
          const check = colorScheme === 'dark' ? axe() : axe().withRules('color-contrast');
          for (const { id, impact, nodes } of (await check.analyze()).violations)
            if (['serious', 'critical'].includes(impact))
              found.push(...nodes.map(({ target }) => `${name}, ${colorScheme}: ${id} at ${target}`));
        }
        if (PICTURES) await page.screenshot({ path: join(PICTURES, `${name}-${size}-${colorScheme}.png`) });
      }
    }
    await page.setViewportSize(SIZES.small);
  };
}

/** An agent that has edited a file badly, others that wait for an approval, and a shell. */
async function busyDay(world) {
  const { reins, project } = world;
  writeChecks(project, { checkMode: 'observe' });
  shIn(world, project)(FIRST_COMMIT);
  await setUpAssistant(world);
  await reins('project', 'trust', '--yes');
  const edit = ask.tool('Write', { file_path: join(project, 'notes.txt'), content: 'Fine\nBAD\n' });
  const id = await reins.run('claude', '--policy=accept-edits', '--yes', `--prompt=${edit}`);
  for (const cli of cases(['pi'], ['codex']))
    await reins.wait(
      await reins.run(cli, `--worktree=try-${cli}`, `--prompt=${ask.shell('touch a')}`),
      'needs-you',
    );
  await reins.run('shell');
  await reins('schedule', 'add', 'claude', '--cron=@yearly', '--prompt=Look for outdated packages');
  await expect.poll(() => reins.session(id)).toMatchObject({ state: 'idle', findings: 1 });
  await reins('assistant', 'ask', 'What is in this project?');
  return id;
}

test('every screen opens by keyboard, and axe finds nothing serious in either theme', async ({
  world,
  openApp,
}) => {
  test.slow();
  world.env.ASSISTANT_KEY = 'set before the app starts';
  const { page } = await openApp();
  const ui = windowOf(page);
  const found = [];
  const examine = examiner(page, found);
  await expect(page.getByRole('combobox', { name: 'Project folder' })).toBeFocused();
  await examine('First run');

  const id = await busyDay(world);
  await examine('Launcher');
  await ui.row(id).press('Enter');
  await ui.expectTerminalFocus();
  await examine('Session');
  for (const command of PANELS) {
    await ui.command(command);
    await expect(page.getByRole('complementary')).toBeVisible();
    await examine(command);
    await ui.command(command);
  }

  const dialog = page.getByRole('dialog');
  async function leave() {
    await page.keyboard.press('Escape');
    await expect(dialog).toBeHidden();
    await ui.expectTerminalFocus();
  }
  for (const command of DIALOGS) {
    await ui.command(command);
    await expect(dialog.locator('button, input, textarea').nth(1)).toBeVisible();
    await examine(command);
    await leave();
  }
  await ui.shortcut('K');
  await examine('Palette');
  await leave();
  await ui.shortcut('Comma');
  for (const name of SETTINGS) {
    await page.getByRole('tab', { name, exact: true }).press('Enter');
    await expect(page.getByRole('tabpanel', { name })).toBeVisible();
    await examine(`Settings ${name}`);
  }
  expect(found).toEqual([]);
});

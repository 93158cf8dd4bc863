import { fakeAgent, useOnlyFakeAgent } from '../integration/fake-agent/control.ts';
import { writeChecks } from '../support/checks.ts';
import { expect, test } from '../support/playwright.ts';
import { procFile } from '../support/processes.ts';
import { requires } from '../support/requires.ts';
import { FIRST_COMMIT, shIn } from '../support/worktrees.ts';
import { windowOf } from './window-driver.ts';

test('checks are trusted, shown by file, sent to the agent and cleared in the panel', async ({
  world,
  openApp,
}) => {
  const { reins } = world;
  useOnlyFakeAgent(world);
  writeChecks(world.project);
  const { page } = await openApp();
  const ui = windowOf(page);
  await reins('project', 'add', '.');
  const agent = fakeAgent(world, await reins.run('claude'));
  const panel = page.getByRole('complementary', { name: 'Checks' });
  async function edit(text) {
    world.write('project/a.txt', text);
    await agent.review('PostToolUse');
  }

  await ui.row(agent.id).click();
  await ui.shortcut('Quote');
  await ui.button('Review').click();
  await ui.button('Trust this content').click();
  await ui.choose('Mode', 'Observe');
  await expect.poll(() => reins('checks', 'mode')).toBe('observe');
  await agent.behave('hold');
  await reins.send(agent.id, 'work');
  await edit('BAD <img src=x>\nODD\n');
  await expect(panel.getByRole('group', { name: 'Findings' })).toContainText(
    /a\.txt.*Found BAD <img src=x>.*Line 1.*Found ODD/,
  );
  await expect(ui.button('2 findings')).toBeVisible();

  await agent.finish();
  await ui.button('Send to agent').first().click();
  await expect.poll(async () => (await agent.seen()).prompts.at(-1)).toMatch(/^Fix 1 finding.*Found BAD/s);
  await edit('fine\n');
  await expect(panel).toContainText('find nothing wrong');
  await ui.button('2 fixed').click();
  await expect(panel).toContainText(/Found BAD.*caught .* → fixed/);
});

test('a goal, a schedule and an eval are set in the window, and a quit leaves a host for them', async ({
  world,
  openApp,
}) => {
  const { reins } = world;
  useOnlyFakeAgent(world);
  shIn(world, world.project)(FIRST_COMMIT);
  const { page } = await openApp();
  const ui = windowOf(page);
  await reins('project', 'add', '.');
  await ui.row(await reins.run('claude')).click();

  await ui.command('Goal');
  await page.getByLabel('Objective').fill('Try');
  await page.getByLabel('Command that verifies it').fill('echo not yet; false');
  await page.getByLabel('Most turns').fill('2');
  await ui.button('Start').click();
  await ui.button('Goal: Out of budget, 2 turns').click();
  await expect(page.getByRole('region', { name: 'Latest goal' })).toContainText('not yet');
  await page.keyboard.press('Escape');

  await ui.command('Evaluate agents');
  const suite = world.write('suite.json', { goals: [{ name: 'easy', objective: 'Rest', verify: 'true' }] });
  await page.getByLabel('Suite').setInputFiles(suite);
  await page.getByRole('dialog').getByRole('button', { name: 'Claude Code' }).click();
  await ui.button('Run').click();
  await expect(page.getByRole('table')).toContainText('1 of 1 passed');
  await page.keyboard.press('Escape');

  await ui.command('Repeat a prompt');
  await page.getByLabel('Prompt', { exact: true }).last().fill('Look again');
  await ui.button('Start').click();
  await expect(page.getByRole('region', { name: 'Look again' })).toContainText('every 10m');
  await ui.button('New schedule').click();
  await page.getByRole('form').getByLabel('Prompt').fill('Tidy up');
  await page.getByLabel('Cron').fill('nightly');
  await ui.button('Add').click();
  await expect(page.getByRole('alert')).toContainText('not a cron expression');
  await page.getByLabel('Cron').fill('0 3 29 2 *');
  await ui.button('Add').click();
  const card = page.getByRole('region', { name: 'Tidy up' });
  await card.getByRole('button', { name: 'Run now' }).click();
  await expect(card).toContainText('finished');

  const { pid } = await reins.status();
  await reins('quit');
  const hosts = () =>
    world.pids().filter((each) => each !== pid && procFile(each, 'cmdline')?.includes('serve.cjs'));
  await expect.poll(hosts).toHaveLength(1);
});

test('the launcher starts a session in a sandbox', async ({ world, openApp }) => {
  requires(test, 'bwrap', 'socat');
  useOnlyFakeAgent(world);
  const { page } = await openApp();
  const ui = windowOf(page);
  await ui.addProject(world.project);
  await ui.choose('Agent', 'Shell');
  await ui.choose('Sandbox', 'Sandbox');
  await ui.button('Launch').click();
  await expect(ui.focusedPane.locator('.xterm')).toContainText(/[$#]/);
  await ui.type('touch ~/outside');
  await expect(ui.focusedPane).toContainText(/Sandbox.*Read-only file system/s);
});

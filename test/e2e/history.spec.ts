import { answerTo } from '../support/mock-model/script.ts';
import { expect, test } from '../support/playwright.ts';
import { turn, writeConversation } from '../support/transcripts.ts';
import { windowOf } from './window-driver.ts';

test('a past conversation is found, read and handed off, and its usage is shown', async ({
  world,
  desktop: { page },
}) => {
  const ui = windowOf(page);
  const turns = Array.from({ length: 1000 }, (_, number) =>
    turn(`Step ${number} of the plan`, { cost: 0.01 }),
  );
  turns[500].answer = 'The <b>culprit</b> is the cache.';
  writeConversation(world.home, 'pi', { id: 'long', cwd: world.project, turns });
  writeConversation(world.home, 'gemini', {
    id: 'short',
    cwd: world.project,
    turns: [turn('Tidy up', { model: 'm2' })],
  });
  await expect(page.getByRole('combobox', { name: 'Project folder' })).toBeVisible();

  await ui.shortcut('Y');
  const results = page.getByRole('listbox', { name: 'Conversations' }).getByRole('option');
  const reader = page.getByRole('region', { name: 'Messages' });
  await expect(results).toHaveCount(2);
  await page.keyboard.press('ArrowDown');
  await expect(reader.getByText('Step 999 of the plan')).toBeInViewport();
  await page.keyboard.type('culpr');
  await expect(results).toHaveText([/The <b>culprit<\/b> is the cache/]);
  await expect(reader.locator('mark')).toBeInViewport();
  expect(await reader.locator('article').count()).toBeLessThan(200);
  await reader.press('Home');
  await expect(reader.getByText('Step 0 of the plan')).toBeInViewport();

  await ui.button('Hand off').click();
  const brief = page.getByRole('textbox', { name: 'Brief' });
  await expect(brief).toHaveValue(/> Step 0 of the plan.*> Step 999 of the plan/s);
  await brief.fill('Edited brief');
  await ui.button('Start session').click();
  await expect(ui.focusedPane).toContainText(answerTo('Edited brief'));
  await ui.expectTerminalFocus();

  await ui.shortcut('I');
  const { usage } = world.model.requests.find(({ prompt }) => prompt === 'Edited brief');
  await expect(page.getByRole('complementary', { name: 'Details' })).toContainText(`Output${usage.output}`);

  await ui.command('Usage');
  await expect(page.getByRole('row', { name: /^m1/ })).toContainText('3,120,000$10.00');
  await expect(page.getByRole('row', { name: /^m2/ })).toContainText('3,120unknown');
  await expect(page.getByRole('img', { name: /chart of tokens/ })).toBeVisible();

  await ui.shortcut('Y');
  await page.getByRole('combobox', { name: 'Search conversations' }).fill('edited');
  await expect(ui.button('Go to session')).toBeVisible();
  await expect(results).toHaveCount(1);
  await page.keyboard.press('Enter');
  await ui.expectTerminalFocus();
  await expect(ui.rows).toHaveCount(1);
});

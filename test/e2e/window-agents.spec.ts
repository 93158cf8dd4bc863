import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { answerTo, ask } from '../support/mock-model/script.ts';
import { expect, test } from '../support/playwright.ts';
import { windowOf } from './window-driver.ts';

async function launch(ui, prompt) {
  await ui.prompt.fill(prompt);
  await ui.prompt.press('Enter');
  await expect(ui.focusedPane).toHaveAttribute('data-session-id');
  return ui.focusedPane.getAttribute('data-session-id');
}

test('the launcher keeps its text, and starts an agent with the prompt and choices on show', async ({
  world,
  desktop: { page },
}) => {
  const ui = windowOf(page);
  await ui.addProject(world.project);
  await page.keyboard.type('first line');
  await page.keyboard.press('Shift+Enter');
  await page.keyboard.type('second line');
  await ui.prompt.dispatchEvent('keydown', { key: 'Enter', isComposing: true });

  await ui.openTerminal();
  await ui.shortcut('N');
  await expect(ui.prompt).toHaveValue('first line\nsecond line');
  await expect(ui.rows).toHaveCount(1);

  await ui.choose('Policy', 'Accept edits');
  await page.getByRole('combobox', { name: 'Model' }).click();
  await page.getByRole('option', { name: 'haiku' }).click();
  await expect(ui.prompt).toBeFocused();
  await ui.prompt.press('Enter');
  await expect(ui.focusedPane).toContainText(answerTo('first line second line'));
  await expect(ui.focusedPane.locator('header')).toContainText('Accept edits');
  const request = world.model.requests.find(({ prompt }) => prompt === 'first line\nsecond line');
  expect(request.body.model).toContain('haiku');

  await ui.shortcut('N');
  await expect(ui.prompt).toHaveValue('');
  await expect(page.getByRole('combobox', { name: 'Policy' })).toHaveText('Ask first');
});

test('a session out of sight is marked when it finishes, and counted when it needs you', async ({
  world,
  desktop: { page },
}) => {
  const ui = windowOf(page);
  await ui.addProject(world.project);
  const finishing = await launch(ui, ask.hold('finish'));
  await ui.shortcut('N');
  const asking = await launch(ui, ask.hold('ask', ask.shell('touch marker')));
  await expect(ui.row(finishing)).toHaveAttribute('data-state', 'working');
  await ui.shortcut('N');
  await expect(page).toHaveTitle('Reins');

  world.model.release('finish');
  await expect(ui.row(finishing)).toHaveAttribute('data-unseen');
  await ui.row(finishing).click();
  await expect(ui.row(finishing)).not.toHaveAttribute('data-unseen');

  await ui.button('project').click();
  await expect(ui.rows).toHaveCount(0);
  world.model.release('ask');
  await expect(ui.row(asking)).toHaveAttribute('data-state', 'needs-you');
  await expect(ui.button('1 needs you')).toBeVisible();
  await expect(page).toHaveTitle('(1) Reins');
  await ui.shortcut('J');
  await expect(ui.focusedPane).toHaveAttribute('data-session-id', asking);
  await ui.expectTerminalFocus();
});

test('after a power cut everything resumes, and a lost conversation starts afresh only when asked', async ({
  world,
  openApp,
}) => {
  let ui = windowOf((await openApp()).page);
  await ui.addProject(world.project);
  const shell = await ui.openTerminal();
  await ui.shortcut('N');
  const agent = await launch(ui, 'remember the walrus');
  await expect(ui.pane(agent)).toContainText(answerTo('remember the walrus'));
  await expect(ui.row(agent)).toHaveAttribute('data-state', 'idle');
  const { nativeId } = await world.reins.session(agent);

  await world.killEverything();
  const { page } = await openApp();
  ui = windowOf(page);
  await expect(page.getByText('2 sessions were interrupted')).toBeVisible();
  await ui.button('Resume all').click();
  for (const id of [shell, agent]) await expect(ui.row(id)).toHaveAttribute('data-state', 'idle');
  await expect(ui.button('Resume all')).toBeHidden();
  expect((await world.reins.session(agent)).nativeId).toBe(nativeId);

  await ui.command('Stop session');
  await expect(ui.button('Resume')).toBeVisible();
  await expect(ui.pane(agent)).toContainText(answerTo('remember the walrus'));
  rmSync(join(world.home, '.claude/projects'), { recursive: true });
  await ui.button('Resume').click();
  await expect(ui.question).toContainText('Cannot resume');
  await ui.button('Cancel').click();
  expect(await world.reins.session(agent)).toMatchObject({ state: 'exited', nativeId });

  await ui.button('Resume').click();
  await ui.button('Start fresh').click();
  await expect(ui.row(agent)).toHaveAttribute('data-state', 'idle');
  expect((await world.reins.session(agent)).nativeId).not.toBe(nativeId);
  await ui.expectTerminalFocus();
});

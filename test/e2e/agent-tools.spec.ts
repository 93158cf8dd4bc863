import { hostApi } from '../integration/fake-agent/control.ts';
import { inTwoHours } from '../support/limits.ts';
import { ask } from '../support/mock-model/script.ts';
import { expect, test } from '../support/playwright.ts';
import { windowOf } from './window-driver.ts';

test("a real agent's question outlives the app, its child shows under it, and a quit hands over", async ({
  world,
  openApp,
}) => {
  const { reins, model } = world;
  const first = await openApp();
  await reins('project', 'add', '.');
  const question = ask.mcp('ask_user', { question: 'Which tree?', choices: ['Birch', 'Cedar'] });
  const parent = await reins.run('claude', '--prompt', question);
  const shell = await reins.run('shell');
  await reins.wait(parent, 'needs-you');
  await first.app.close();
  await expect.poll(() => model.requests.at(-1).toolResult).toContain('not answered yet');

  const { app, page } = await openApp();
  const ui = windowOf(page);
  await expect(ui.row(parent).locator('.session-detail')).toHaveText('Which tree?');
  await ui.shortcut('L');
  const answers = () => model.requests.filter(({ prompt }) => prompt.endsWith('They answered: Cedar'));
  await page.locator('.item-card').getByRole('button', { name: 'Cedar' }).click();
  await expect.poll(answers).toHaveLength(1);
  await page.keyboard.press('Escape');
  await ui.row(parent).click();

  await reins.send(parent, ask.mcp('start_session', { harness: 'codex', title: 'Review', prompt: 'amber' }));
  await expect(ui.rows).toContainText(['Claude Code', 'Review', 'Shell']);
  const child = await ui.rows.nth(1).getAttribute('data-session-id');
  const levels = () =>
    ui.sidebar.locator('.session-item').evaluateAll((items) => items.map((item) => item.dataset.depth));
  expect(await levels()).toEqual(['0', '1', '0']);
  await reins.send(child, ask.limit(inTwoHours()));
  await expect(ui.row(child)).toContainText('Resets');
  await ui.row(child).click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Continue after a usage limit' }).click();
  await expect(ui.row(child)).toContainText('then continues');
  await reins('rm', parent);
  await expect.poll(levels).toEqual(['0', '0']);
  await expect(ui.row(shell)).toBeVisible();

  const notice = app.evaluate(
    ({ app, Notification }) =>
      new Promise((resolve) => {
        Notification.prototype.show = function () {
          if (this.title.startsWith('Reins')) resolve(this.body);
        };
        app.quit();
      }),
  );
  const closed = app.waitForEvent('close');
  expect(await notice).toContain('goes on without a window');
  await closed;
  // A command would start a host of its own.
  const hostKind = async () => (await (await hostApi(world)).call('host.status', {})).kind;
  await expect.poll(() => hostKind().catch(() => null)).toBe('windowless');
  expect((await reins.session(child)).limit.continuation).toBe('reins');
  expect(answers()).toHaveLength(1);
});

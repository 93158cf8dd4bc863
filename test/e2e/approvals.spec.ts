import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { openApprovals } from '../support/inbox.ts';
import { ask } from '../support/mock-model/script.ts';
import { expect, test } from '../support/playwright.ts';
import { findProgram, requires } from '../support/requires.ts';
import { until } from '../support/until.ts';
import { press, windowOf } from './window-driver.ts';

const CLIS = ['claude', 'codex'];

test('real agents are approved in the window, denied from a phone, and answered in the terminal', async ({
  world,
  desktop: { page },
}) => {
  requires(test, 'chromium');
  const { reins, model, project } = world;
  const ui = windowOf(page);
  await ui.addProject(project);
  const ids = {};
  for (const cli of CLIS) ids[cli] = await reins.run(cli, `--prompt=${ask.shell(`touch ${cli}-approved`)}`);
  const cardOf = (screen, { id }) => screen.locator(`.item-card[data-item-id="${id}"]`);
  const bothIdle = () => Promise.all(CLIS.map((cli) => reins.wait(ids[cli], 'idle')));
  const exists = (ending) => CLIS.map((cli) => existsSync(join(project, `${cli}-${ending}`)));
  async function bothAsk(ending) {
    await Promise.all(CLIS.map((cli) => reins.send(ids[cli], ask.shell(`touch ${cli}-${ending}`))));
    return openApprovals(world, 2);
  }

  await test.step('approved in the window', async () => {
    const items = await openApprovals(world, 2);
    for (const cli of CLIS) await expect(ui.row(ids[cli])).toHaveAttribute('data-state', 'needs-you');
    await ui.shortcut('P');
    for (const item of items) await expect(cardOf(page, item)).toContainText(/touch \w+-approved/);
    expect(exists('approved')).toEqual([false, false]);
    for (const item of items) await press(cardOf(page, item), 'Approve');
    await bothIdle();
    expect(exists('approved')).toEqual([true, true]);
  });

  await test.step('denied from a phone', async () => {
    const browser = await chromium.launch({ executablePath: findProgram('chromium') });
    world.onDispose(() => browser.close());
    const phone = await browser.newPage({ viewport: { width: 390, height: 844 } });
    await phone.goto(await reins.serve());
    const items = await bothAsk('denied');
    await windowOf(phone).shortcut('P');
    for (const item of items) {
      await cardOf(phone, item).getByRole('textbox', { name: 'Reason' }).fill('Use the other folder');
      await press(cardOf(phone, item), 'Deny');
    }
    for (const cli of CLIS)
      await until(`the reason to reach the model of ${cli}`, () =>
        model.requests.some((each) => each.cli === cli && each.toolResult?.includes('Use the other folder')),
      );
    await bothIdle();
    expect(exists('denied')).toEqual([false, false]);
    await browser.close();
  });

  await test.step('answered in the terminal', async () => {
    await bothAsk('typed');
    await page.keyboard.press('Escape');
    for (const cli of CLIS) {
      await ui.row(ids[cli]).click();
      await expect(ui.pane(ids[cli])).toContainText('1. Yes');
      await ui.expectTerminalFocus();
      // A CLI ignores keys for a moment after it opens a dialog.
      await expect(async () => {
        await page.keyboard.press('Enter');
        await expect(ui.row(ids[cli])).toHaveAttribute('data-state', 'idle', { timeout: 1000 });
      }).toPass();
    }
    expect(exists('typed')).toEqual([true, true]);
    await openApprovals(world, 0);
  });
});

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cases } from '../support/breadth.ts';
import { answerTo, ask, numberedLine, TOOL_FINISHED } from '../support/mock-model/script.ts';
import { expect, test } from '../support/playwright.ts';
import { until } from '../support/until.ts';
import { windowOf } from './window-driver.ts';

/** Adds the project and launches an agent from the launcher, as a new user would. */
async function launch(world, page, agent, prompt) {
  const ui = windowOf(page);
  await ui.addProject(world.project);
  await ui.choose('Agent', agent);
  await ui.prompt.fill(prompt);
  await ui.prompt.press('Enter');
  await expect(ui.focusedPane).toHaveAttribute('data-session-id');
  const row = ui.row(await ui.focusedPane.getAttribute('data-session-id'));
  const screen = ui.focusedPane.locator('.xterm-rows');

  return {
    ui,
    row,
    screen,
    expectState: (state) => expect(row).toHaveAttribute('data-state', state),
    /** Claude ignores keys for a moment after a dialog opens, so that type-ahead cannot answer it. */
    async answerDialog(key) {
      await expect(screen).toContainText('1. Yes');
      await expect(async () => {
        if ((await row.getAttribute('data-state')) === 'needs-you') await page.keyboard.press(key);
        await expect(row).not.toHaveAttribute('data-state', 'needs-you', { timeout: 2000 });
      }).toPass({ timeout: 30_000 });
    },
    async submit(text) {
      await ui.expectTerminalFocus();
      await page.keyboard.type(text);
      await expect(screen).toContainText(text);
      // Codex takes keys this fast for a paste, and an Enter for part of it, until some other key comes.
      await page.keyboard.press('End');
      await page.keyboard.press('Enter');
    },
  };
}

for (const agent of cases(['Claude Code'], ['Codex'])) {
  test(`${agent} answers, and the sidebar follows it through dialogs and Esc`, async ({
    world,
    desktop: { page },
  }) => {
    const { row, screen, expectState, submit, answerDialog } = await launch(
      world,
      page,
      agent,
      'from the launcher',
    );
    await expect(screen).toContainText(answerTo('from the launcher'));
    await expectState('idle');

    await submit('from the keyboard');
    await expect(screen).toContainText(answerTo('from the keyboard'));
    await expectState('idle');

    await test.step('a command is approved', async () => {
      await submit(ask.hold('approve', ask.shell('touch approved')));
      await expectState('working');
      world.model.release('approve');
      await expectState('needs-you');
      await expect(row).toContainText(/touch approved|Run the command/);
      await answerDialog('Enter');
      await expect(screen).toContainText(TOOL_FINISHED);
      await expectState('idle');
      expect(existsSync(join(world.project, 'approved'))).toBe(true);
    });

    await test.step('Esc refuses a command', async () => {
      await submit(ask.shell('touch refused'));
      await expectState('needs-you');
      await answerDialog('Escape');
      await expectState('idle');
      expect(existsSync(join(world.project, 'refused'))).toBe(false);
    });

    await test.step('Esc interrupts a turn', async () => {
      const endless = ask.hold('never');
      await submit(endless);
      await until('the turn to reach the model', () =>
        world.model.requests.some(({ prompt }) => prompt.includes(endless)),
      );
      await expectState('working');
      await page.keyboard.press('Escape');
      await expectState('idle');
    });
  });

  test(`find reaches the first line of a 500-line answer from ${agent}`, async ({
    world,
    desktop: { page },
  }) => {
    const { ui, screen, expectState } = await launch(world, page, agent, ask.lines(500));
    await expect(screen).toContainText(numberedLine(500));
    await expectState('idle');
    await expect(screen).not.toContainText(numberedLine(1));

    await ui.shortcut('F');
    await page.getByRole('textbox', { name: 'Find in terminal' }).fill(numberedLine(1));

    await expect(screen).toContainText(numberedLine(1));
  });
}

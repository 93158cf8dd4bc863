import { answerTo } from '../support/mock-model/script.ts';
import { expect, test } from '../support/playwright.ts';
import { windowOf } from './window-driver.ts';

test('a conversation that no session holds is forked and resumed from History, and a session is forked', async ({
  world,
  desktop: { page },
}) => {
  const { reins } = world;
  const ui = windowOf(page);
  await reins('project', 'add', '.');
  const id = await reins.run('claude', '--prompt', 'amber words');
  await expect.poll(() => reins.read(id)).toContain(answerTo('amber words'));
  await reins.wait(id, 'idle');
  const { nativeId } = await reins.session(id);
  await reins('rm', id);

  async function expectNewSession(count) {
    await expect(ui.rows).toHaveCount(count);
    const session = (await reins.ls()).at(-1);
    await expect(ui.pane(session.id)).toContainText(answerTo('amber words'));
    await expect(ui.row(session.id)).toHaveAttribute('data-state', 'idle');
    return session.nativeId;
  }
  async function fromHistory(action) {
    await ui.shortcut('Y');
    await page
      .getByRole('dialog', { name: 'History' })
      .getByRole('button', { name: action, exact: true })
      .click();
  }

  await fromHistory('Fork');
  expect(await expectNewSession(1)).not.toBe(nativeId);
  await fromHistory('Resume');
  expect(await expectNewSession(2)).toBe(nativeId);
  await ui.command('Fork');
  expect(await expectNewSession(3)).not.toBe(nativeId);
});

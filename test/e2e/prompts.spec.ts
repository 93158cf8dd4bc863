import { fakeAgent, useOnlyFakeAgent } from '../integration/fake-agent/control.ts';
import { expect, test } from '../support/playwright.ts';
import { windowOf } from './window-driver.ts';

test('one prompt goes to several agents, and a queue is edited, cancelled and released', async ({
  world,
  openApp,
}) => {
  const { reins } = world;
  useOnlyFakeAgent(world);
  const { page } = await openApp();
  const ui = windowOf(page);
  await reins('project', 'add', '.');
  const [free, busy] = [
    fakeAgent(world, await reins.run('claude')),
    fakeAgent(world, await reins.run('claude')),
  ];
  await reins.run('shell');
  await busy.behave('hold');
  await reins.send(busy.id, 'work');
  const prompts = async (agent) => (await agent.seen()).prompts;
  const draft = page.getByRole('textbox', { name: 'New prompt' });
  const queued = page.getByRole('textbox', { name: 'Queued prompt' });
  const send = async (text) => {
    await draft.fill(text);
    await draft.press('Enter');
  };

  await ui.row(busy.id).click();
  await ui.shortcut('Period');
  await expect(page.getByRole('checkbox')).toHaveCount(2);
  for (const text of ['<b>one</b>', 'two']) await send(text);
  await ui.button('Choose all').click();
  await send('three');
  await expect(queued).toHaveText(['<b>one</b>', 'two', 'three']);
  await expect.poll(() => prompts(free)).toEqual(['three']);

  await ui.button('Cancel this prompt').nth(1).click();
  await expect(queued).toHaveCount(2);
  await queued.nth(1).fill('three, changed');
  await queued.first().fill('too late');
  await busy.finish();
  await expect(draft).toHaveValue('too late');
  await expect.poll(() => prompts(busy)).toEqual(['work', '<b>one</b>']);

  await page.keyboard.press('Escape');
  await reins('stop', busy.id);
  await reins('resume', busy.id);
  await ui.button('1 held').click();
  await expect(queued).toHaveText(['three, changed']);
  await page.setViewportSize({ width: 390, height: 800 });
  expect(await prompts(busy)).toEqual([]);
  await ui.button('Release').click();
  await expect.poll(() => prompts(busy)).toEqual(['three, changed']);
});

import { fakeAgent, useOnlyFakeAgent } from '../integration/fake-agent/control.ts';
import { postItems } from '../support/inbox.ts';
import { expect, test } from '../support/playwright.ts';
import { windowOf } from './window-driver.ts';

const HOSTILE = '<img src=x onerror=alert(1)>\x1b[31m';
const AS_TEXT = '<img src=x onerror=alert(1)>\\u{1b}[31m';
const MARKDOWN = `**Bold** ${HOSTILE} ![pixel](http://127.0.0.1:9/p.png) [run](javascript:alert(1)) [file](file:///x)`;

async function startAgents(world, ...titles) {
  useOnlyFakeAgent(world);
  await world.reins('project', 'add', '.');
  const agents = [];
  for (const title of titles) {
    const id = await world.reins.run('claude');
    await world.reins('rename', id, title);
    agents.push(fakeAgent(world, id));
  }
  return agents;
}

test('the inbox and board show text as text, work by keyboard, and hold back a click after a shift', async ({
  world,
  openApp,
}) => {
  const [first, second] = await startAgents(world, '<b>First</b>', 'Second');
  await first.report('blocked');
  await world.reins.wait(first.id, 'needs-you');
  await world.reins('quit');
  const reports = Array.from({ length: 100 }, (_, index) => ({
    kind: 'report',
    title: `Report ${index}`,
    markdown: '',
  }));
  postItems(world, second.id, reports);
  postItems(world, second.id, [
    { kind: 'question', text: HOSTILE, choices: [HOSTILE, 'No'], freeText: true },
  ]);
  postItems(world, first.id, [{ kind: 'report', title: HOSTILE, markdown: MARKDOWN }]);
  const { page } = await openApp();
  const ui = windowOf(page);
  const card = page.locator('.item-card');
  const rows = page.getByRole('option');
  const press = (key) => page.keyboard.press(key);

  await expect(page).toHaveTitle('(2) Reins');
  // The display's own pointer can take the hover away.
  await expect(async () => {
    await ui.row(first.id).getByRole('img', { name: 'Needs you' }).hover();
    await expect(page.getByRole('tooltip')).toContainText('reported this state itself', { timeout: 3000 });
  }).toPass();

  await ui.shortcut('L');
  await expect(card).toHaveAttribute('data-kind', 'dialog');
  await expect(page.getByRole('heading', { name: '<b>First</b>' })).toBeVisible();
  await press('ArrowDown');
  await expect(card.getByRole('paragraph')).toHaveText(AS_TEXT);
  await expect(ui.button(AS_TEXT)).toBeVisible();
  await press('ArrowDown');
  await expect(card.locator('.markdown strong')).toHaveText('Bold');
  await expect(card.locator('.markdown')).toContainText(AS_TEXT);
  await expect(card.getByRole('link')).toHaveText(['pixel']);
  await expect(page.locator('.inbox img')).toHaveCount(0);
  await press('r');
  await page.keyboard.type('A draft');
  await rows.nth(3).click();
  await expect(card.getByRole('textbox')).toHaveValue('');
  await press('ArrowUp');
  await expect(card.getByRole('textbox')).toHaveValue('A draft');

  await page.getByRole('listbox').press('End');
  await expect(card.getByRole('heading')).toHaveText(/^Report \d+$/);
  await expect(page.getByRole('option', { selected: true })).toHaveAttribute('aria-posinset', '103');
  expect(await rows.count()).toBeLessThan(50);
  await press('e');
  await expect(page.getByRole('option', { selected: true })).toHaveAttribute('aria-setsize', '102');
  await press('r');
  await page.keyboard.type('Thanks\n');
  await expect.poll(async () => (await second.seen()).prompts).toEqual(['Thanks']);

  await ui.shortcut('P');
  const column = (name) => page.getByRole('region', { name, exact: true }).getByRole('listitem');
  await expect(column('Needs you')).toHaveCount(2);
  await expect(ui.button('No')).toBeEnabled();
  // The click comes as soon as the card above has gone.
  const late = await page.evaluateHandle(clickAfterShift);
  await first.report('working');
  await expect(column('Working')).toHaveCount(1);
  await expect.poll(() => late.evaluate(({ clicked }) => clicked)).toBe(true);
  await expect(ui.button('No')).toBeEnabled();
  await expect(page.getByRole('alert')).toHaveCount(0);
  expect(JSON.parse(await world.reins('inbox', '--waiting', '--json'))).toHaveLength(1);

  await ui.shortcut('J');
  await expect(page.locator('.inbox .item-card')).toHaveAttribute('data-kind', 'question');
});

function clickAfterShift() {
  const button = [...document.querySelectorAll('button')].find(({ textContent }) => textContent === 'No');
  const { top } = button.getBoundingClientRect();
  const result = { clicked: false };
  new MutationObserver((_, observer) => {
    if (button.getBoundingClientRect().top === top) return;
    observer.disconnect();
    button.click();
    result.clicked = true;
  }).observe(document.body, { childList: true, subtree: true });
  return result;
}

test('with the window closed, a wait is notified and counted, and a click goes there', async ({
  world,
  openApp,
}) => {
  const [agent] = await startAgents(world, 'Migration');
  const { app, page } = await openApp();
  await expect(windowOf(page).row(agent.id)).toBeVisible();
  await app.evaluate(({ app, Notification, Tray, BrowserWindow }) => {
    globalThis.told = { notifications: [] };
    Notification.prototype.show = function () {
      told.notifications.push(this);
    };
    Notification.prototype.close = function () {
      told.notifications = told.notifications.filter((each) => each !== this);
    };
    Tray.prototype.setToolTip = (tray) => Object.assign(told, { tray });
    app.setBadgeCount = (badge) => Object.assign(told, { badge });
    BrowserWindow.getAllWindows()[0].close();
  });
  const shown = () =>
    app.evaluate(() => [told.badge, told.tray, ...told.notifications.map(({ title }) => title)]);
  await expect.poll(shown).toEqual([0, 'Reins: Nothing needs you']);
  await agent.report('blocked');
  await expect.poll(shown).toEqual([1, 'Reins: 1 needs you', 'Waiting in its terminal: Migration']);

  const opening = app.waitForEvent('window');
  await app.evaluate(() => told.notifications[0].emit('click'));
  await expect(windowOf(await opening).focusedPane).toHaveAttribute('data-session-id', agent.id);
  await expect.poll(shown).toEqual([1, 'Reins: 1 needs you']);
});

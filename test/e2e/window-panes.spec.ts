import { once } from 'node:events';
import { expect, test } from '../support/playwright.ts';
import { windowOf } from './window-driver.ts';

const widthOf = async (locator) => Math.round((await locator.boundingBox()).width);

async function dragBy(page, handle, distance) {
  const { x, y, height } = await handle.boundingBox();
  await page.mouse.move(x, y + height / 4);
  await page.mouse.down();
  await page.mouse.move(x + distance, y + height / 4, { steps: 4 });
  await page.mouse.up();
}

test('splits take the keyboard in turn, are remembered, and close without stopping anything', async ({
  world,
  openApp,
}) => {
  let { app, page } = await openApp();
  let ui = windowOf(page);
  await ui.addProject(world.project);
  const left = await ui.openTerminal();
  await ui.shortcut('D');
  const top = await ui.openTerminal();
  await ui.shortcut('S');
  const bottom = await ui.openTerminal();

  await ui.shortcut('ArrowUp');
  await ui.type('echo top-$((1+1))');
  await expect(ui.pane(top)).toContainText('top-2');
  await ui.shortcut('ArrowLeft');
  await ui.type('echo left-$((1+2))');
  await expect(ui.pane(left)).toContainText('left-3');

  const narrow = await widthOf(ui.sidebar);
  await dragBy(page, page.getByRole('separator', { name: 'Resize sidebar' }), 50);
  await expect.poll(() => widthOf(ui.sidebar)).toBeGreaterThan(narrow + 40);
  await dragBy(page, page.getByRole('separator', { name: 'Resize panes' }).first(), -90);
  await expect
    .poll(async () => (await widthOf(ui.pane(top))) - (await widthOf(ui.pane(left))))
    .toBeGreaterThan(150);
  await ui.row(bottom).click();
  await ui.type('echo bottom-$((2+2))');
  await expect(ui.pane(bottom)).toContainText('bottom-4');
  const widths = () => Promise.all([ui.sidebar, ui.pane(left), ui.pane(top)].map(widthOf));
  const before = await widths();

  await ui.button('More').click();
  const quit = page.getByRole('menuitem', { name: 'Quit and leave agents running' });
  await Promise.all([once(app.process(), 'exit'), quit.click({ noWaitAfter: true })]);
  ({ page } = await openApp());
  ui = windowOf(page);
  await expect(ui.pane(left)).toContainText('left-3');
  await expect(ui.focusedPane).toHaveAttribute('data-session-id', bottom);
  expect(await widths()).toEqual(before.map((width) => expect.closeTo(width, -0.5)));

  await ui.shortcut('W');
  await expect(ui.panes).toHaveCount(2);
  await ui.expectTerminalFocus();
  await ui.row(bottom).click();
  await ui.type('echo alive-$((2+3))');
  await expect(ui.pane(bottom)).toContainText('alive-5');
});

test('the palette reaches sessions, launches and actions, and gives the keyboard back', async ({
  world,
  desktop: { page },
}) => {
  const ui = windowOf(page);
  await ui.addProject(world.project);
  const first = await ui.openTerminal();

  await ui.command('Rename session');
  await page.getByRole('textbox', { name: 'Session title' }).fill('Database work');
  await page.keyboard.press('Enter');
  await expect(ui.row(first)).toContainText('Database work');
  await ui.expectTerminalFocus();

  await ui.command('Launch Shell');
  await expect(ui.rows).toHaveCount(2);
  await expect(ui.pane(first)).toBeHidden();
  await ui.command('Database');
  await expect(ui.pane(first)).toBeVisible();

  await ui.command('Toggle details');
  const { pid } = await world.reins.session(first);
  await expect(page.getByRole('complementary', { name: 'Details' })).toContainText(String(pid));

  await ui.shortcut('K');
  await page.keyboard.type('no such thing');
  await expect(page.getByText('Nothing matches')).toBeVisible();
  await page.keyboard.press('Escape');
  await ui.type('echo back-$((3+3))');
  await expect(ui.pane(first)).toContainText('back-6');
});

test('names are edited in place, and markup in them stays text', async ({ world, desktop: { page } }) => {
  const ui = windowOf(page);
  const markup = '<img src=x id=injected><b>bold</b>';
  const title = page.getByRole('textbox', { name: 'Session title' });
  await ui.addProject(world.project);
  const id = await ui.openTerminal();

  await ui.row(id).click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Rename session' }).click();
  await title.fill(markup);
  await title.press('Enter');
  await expect(ui.row(id)).toContainText(markup);
  await expect(ui.pane(id).getByRole('heading')).toHaveText(markup);
  await ui.shortcut('K');
  await expect(page.getByRole('option').first()).toContainText(markup);
  await expect(page.locator('#injected')).toHaveCount(0);
  await page.keyboard.press('Escape');

  await ui.row(id).dblclick();
  await title.fill('never saved');
  await title.press('Escape');
  await ui.expectTerminalFocus();
  expect((await world.reins.session(id)).title).toBe(markup);

  await ui.shortcut('E');
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('F2');
  await page.getByRole('textbox', { name: 'Project name' }).fill('Storefront');
  await page.keyboard.press('Enter');
  await expect(ui.sidebar.getByRole('region', { name: 'Storefront' })).toBeVisible();
});

test('whatever would stop a running session asks first, and a refusal is shown', async ({
  world,
  desktop: { app, page },
}) => {
  const ui = windowOf(page);
  await ui.addProject(world.project);
  const id = await ui.openTerminal();

  await ui.command('Remove project');
  await expect(page.getByRole('alert')).toContainText('session');
  await ui.button('Dismiss').click();

  await ui.command('Remove session');
  await expect(ui.button('Cancel')).toBeFocused();
  await page.keyboard.press('Enter');
  await ui.type('echo spared-$((3+4))');
  await expect(ui.pane(id)).toContainText('spared-7');

  await ui.command('Remove session');
  await ui.button('Stop and remove').click();
  await expect(ui.rows).toHaveCount(0);
  await expect(ui.prompt).toBeFocused();

  await ui.openTerminal();
  await ui.command('Stop all and quit');
  await expect(ui.question).toContainText('1 running session');
  await Promise.all([app.waitForEvent('close'), ui.button('Stop all and quit').click({ noWaitAfter: true })]);
  expect(await world.reins.ls()).toMatchObject([{ state: 'exited' }]);
});

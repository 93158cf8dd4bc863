import { expect, test } from '../support/playwright.ts';
import { windowOf } from './window-driver.ts';

test('a browser gets the same window, with the token out of its address', async ({
  world,
  served: { page },
}) => {
  const ui = windowOf(page);
  await expect(page.getByRole('heading', { name: 'Choose a folder' })).toBeVisible();
  await expect(ui.button('Browse…')).toHaveCount(0);
  expect(page.url()).not.toContain('token');

  await ui.addProject(world.project);
  const id = await ui.openTerminal();
  await ui.type('echo sum-$((20+22))');
  await expect(ui.pane(id)).toContainText('sum-42');
  await page.reload();
  await expect(ui.pane(id)).toContainText('sum-42');

  await page.setViewportSize({ width: 390, height: 780 });
  await ui.row(id).click();
  await expect(ui.sidebar).toBeHidden();
  await expect(ui.button('Close pane')).toBeInViewport({ ratio: 1 });
});

test('a wrong or missing token shows nothing but how to get in', async ({ world, served: { page, url } }) => {
  await world.reins('project', 'add', world.project);
  const { origin } = new URL(url);
  const other = await page.context().browser().newPage();
  const ui = windowOf(other);

  await other.goto(origin);
  await expect(other.getByRole('alert')).toContainText('has no token');
  await other.goto(`${origin}/#token=wrong`);
  await expect(other.getByRole('alert')).toContainText('not valid');
  await expect(ui.sidebar).toHaveCount(0);
  await other.goto(url);
  await expect(ui.sidebar).toContainText('project');
});

test('a dropped connection says so, and catches up when it is back', async ({ world, served: { page } }) => {
  let online = true;
  let socket;
  await page.routeWebSocket('**/api', (route) => {
    socket = route;
    route.connectToServer();
  });
  await page.route('**/api', (route) => (online ? route.continue() : route.abort()));
  await page.reload();
  const ui = windowOf(page);
  await ui.addProject(world.project);
  const id = await ui.openTerminal();

  online = false;
  await socket.close();
  await expect(page.getByRole('alert')).toContainText('Reconnecting');
  await world.reins.send(id, 'echo missed-$((4+4))');
  const added = await world.reins.run('shell');

  online = true;
  await expect(ui.row(added)).toBeVisible();
  await expect(ui.pane(id)).toContainText('missed-8');
  await ui.type('echo back-$((4+5))');
  await expect(ui.pane(id)).toContainText('back-9');
});

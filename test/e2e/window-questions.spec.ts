import { expect, test } from '../support/playwright.ts';
import { windowOf } from './window-driver.ts';

/**
 * Stands between the page and the host, for answers that no CLI gives on demand. `refuse` sees each call, and
 * the error it returns is sent back in place of the host's answer.
 */
async function intercept(page, refuse) {
  const link = { calls: [], socket: undefined };
  await page.routeWebSocket('**/api', (socket) => {
    const host = socket.connectToServer();
    link.socket = socket;
    socket.onMessage((text) => {
      const call = JSON.parse(text);
      link.calls.push(call);
      const error = refuse(call);
      if (error) socket.send(JSON.stringify({ id: call.id, error }));
      else host.send(text);
    });
  });
  await page.reload();
  return link;
}

const paramsOf = (link, name) =>
  link.calls.filter(({ method }) => method === name).map(({ params }) => params);

test('a launch that needs consent is repeated only with it', async ({ world, served: { page } }) => {
  const message = 'This mode can also reach the network.';
  const link = await intercept(
    page,
    ({ method, params }) =>
      method === 'sessions.launch' && !params.consent && { code: 'needs-consent', message },
  );
  const ui = windowOf(page);
  await ui.addProject(world.project);
  await ui.prompt.fill('keep me');
  await ui.prompt.press('Enter');
  await expect(ui.question).toContainText(message);
  await page.keyboard.press('Escape');
  await expect(ui.prompt).toBeFocused();
  await expect(ui.prompt).toHaveValue('keep me');

  await ui.command('Launch Shell');
  await ui.button('Agree and start').click();
  await expect(ui.rows).toHaveCount(1);
  expect(paramsOf(link, 'sessions.launch').map(({ consent }) => consent)).toEqual([
    undefined,
    undefined,
    message,
  ]);
});

test('an unclear conversation resumes the way the user chooses', async ({ world, served: { page } }) => {
  const link = await intercept(page, ({ method, params: { conversation } }) => {
    if (method !== 'sessions.resume') return undefined;
    if (conversation === 'exact')
      return { code: 'conversation-unclear', message: 'The conversation changed.' };
    return { code: 'refused', message: `Asked for ${conversation}.` };
  });
  const ui = windowOf(page);
  await ui.addProject(world.project);
  await ui.openTerminal();
  await ui.type('exit');

  for (const [label, conversation] of [
    ['Last known', 'last-known'],
    ['Pick in the CLI', 'pick'],
    ['Start fresh', 'fresh'],
  ]) {
    await ui.button('Restart').click();
    await expect(ui.question).toContainText('The conversation changed.');
    await ui.button(label).click();
    await expect(page.getByRole('alert').last()).toHaveText(`Asked for ${conversation}.`);
  }
  expect(paramsOf(link, 'sessions.resume')).toHaveLength(6);
});

test('a failure to draw offers a reload, which brings the session back', async ({
  world,
  served: { page },
}) => {
  const link = await intercept(page, () => undefined);
  const ui = windowOf(page);
  await ui.addProject(world.project);
  const id = await ui.openTerminal();

  link.socket.send(JSON.stringify({ event: 'state', data: { harnesses: null } }));
  await expect(page.getByRole('alert')).toContainText('ran into a problem');
  await ui.button('Reload').click();
  await ui.type('echo again-$((6+6))');
  await expect(ui.pane(id)).toContainText('again-12');
});

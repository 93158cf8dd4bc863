import { hash, randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { answerTo, ask } from '../support/mock-model/script.ts';
import { expect, test } from '../support/playwright.ts';
import { startRemote } from '../support/sshd.ts';
import { dropFiles } from './terminal-driver.ts';
import { windowOf } from './window-driver.ts';

test('a user signs in to a host, works there with real agents, and resumes them', async ({
  world,
  openApp,
}) => {
  const server = ['AuthenticationMethods publickey,keyboard-interactive'];
  const remote = await startRemote(test, world, { server, known: false, shell: 'zsh' });
  const { page } = await openApp();
  const ui = windowOf(page);
  const link = ui.sidebar.locator('.link-status');
  const login = page.getByRole('dialog', { name: 'Sign in to box' });
  async function signIn() {
    await expect(login.getByLabel('Answer')).toBeFocused();
    await page.keyboard.type(`${remote.password}\n`);
  }

  await test.step('adding the project', async () => {
    await ui.choose('Machine', 'Another host, over SSH…');
    await expect(page.getByRole('textbox', { name: 'Host' })).toBeFocused();
    await page.keyboard.type('-x\n');
    await expect(page.getByRole('alert')).toContainText('cannot start with a hyphen');
    await ui.choose('Machine', 'box');
    await expect(page.getByRole('dialog', { name: 'Trust box?' })).toContainText('SHA256:');
    await ui.button('Cancel').click();
    await expect(page.getByText('The login to box was cancelled.')).toBeVisible();
    await ui.button('Retry').click();
    await ui.button('Trust and connect').click();
    await signIn();
    await expect(page.getByRole('region', { name: 'CLIs on box' })).toContainText('Claude Code');
    await expect(page.getByRole('combobox', { name: 'Project folder' })).toBeFocused();
    await page.getByRole('option', { name: 'project' }).click();
    await ui.button('Add project').click();
    await expect(link).toHaveText('box · Connected');
  });

  const ids = {};
  for (const agent of ['Claude Code', 'Codex']) {
    await test.step(`launching ${agent}`, async () => {
      await ui.shortcut('N');
      await ui.choose('Agent', agent);
      await ui.prompt.fill(ask.hold('cut', `words for ${agent}`));
      await ui.prompt.press('Enter');
      await expect(ui.focusedPane).toHaveAttribute('data-state', 'working');
      ids[agent] = await ui.focusedPane.getAttribute('data-session-id');
    });
  }

  await test.step('they finish while the link is cut', async () => {
    remote.proxy.cut();
    await expect(link).toContainText('box cannot be reached');
    await expect(ui.focusedPane.locator('.disconnected-bar')).toBeVisible();
    world.model.release('cut');
    remote.proxy.restore();
    await expect(link).toContainText('Sign-in needed');
    await expect(login).toBeHidden();
    await ui.focusedPane.getByRole('button', { name: 'Sign in' }).click();
    await signIn();
    for (const id of Object.values(ids)) await expect(ui.row(id)).toHaveAttribute('data-state', 'idle');
  });

  await test.step('resuming one session, and resuming and forking the other from History', async () => {
    const before = await world.reins.ls();
    await world.reins('stop', ids.Codex);
    await ui.button('Resume').click();
    await expect(ui.focusedPane).toHaveAttribute('data-state', 'idle');
    await expect(ui.focusedPane).toContainText(answerTo('words for Codex'));

    await world.reins('rm', ids['Claude Code']);
    await ui.shortcut('Y');
    await page.getByRole('option', { name: 'project on box · Claude Code' }).click();
    await page.getByRole('dialog', { name: 'History' }).getByRole('button', { name: 'Resume' }).click();
    await expect(ui.focusedPane).toContainText(answerTo('words for Claude Code'));
    const conversations = (sessions) => sessions.map(({ nativeId }) => nativeId).sort();
    expect(conversations(await world.reins.ls())).toEqual(conversations(before));

    const fork = await world.reins('history', 'fork', before[0].nativeId);
    await expect.poll(() => world.reins.read(fork)).toContain(answerTo('words for Claude Code'));
    expect(await world.reins.session(fork)).toMatchObject({ cwd: remote.project });
  });

  await test.step('a dropped file is uploaded, and one that cannot be inserts nothing', async () => {
    await ui.shortcut('N');
    await ui.openTerminal();
    const [picture, bytes] = [join(world.home, 'my shot.png'), randomBytes(300_000)];
    writeFileSync(picture, bytes);
    remote.sh('mkdir -p .cache/reins; touch .cache/reins/pasted');
    await page.keyboard.type('echo >~/dropped ');
    await dropFiles(page, [picture]);
    await expect(page.locator('.toasts')).toContainText('my shot.png could not be saved on box');
    remote.sh('rm .cache/reins/pasted');
    await dropFiles(page, [picture]);
    await expect(ui.focusedPane).toContainText('my-shot.png');
    await page.keyboard.press('Enter');
    await expect
      .poll(() => remote.sh('cat dropped 2>/dev/null || :'))
      .toMatch(/^\/home\/dev\/\S+-my-shot\.png$/);
    expect(remote.sh('file=$(cat dropped); stat -c %a "$file"; sha256sum <"$file"')).toBe(
      `600\n${hash('sha256', bytes)}  -`,
    );
  });
  expect(remote.logins()).toBe(2);

  await ui.shortcut(',');
  await page.getByRole('tab', { name: 'Hosts' }).click();
  await page.getByRole('switch', { name: 'Send API keys to box', checked: false }).click();
  await expect(page.getByRole('switch', { name: 'Send API keys to box' })).toBeChecked();
});

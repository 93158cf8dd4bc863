import { hash, randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { answerTo, ask } from '../support/mock-model/script.ts';
import { expect, test } from '../support/playwright.ts';
import { startRemote } from '../support/sshd.ts';
import { until } from '../support/until.ts';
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
    /** What the remote shell is given by a drop. */
    async function drop(name, outcome) {
      await page.keyboard.type(`echo >~/${name} given `);
      await dropFiles(page, [picture]);
      await outcome();
      await page.keyboard.press('Enter');
      return until('the shell to run the line', () => remote.sh('cat "$1" 2>/dev/null || :', name));
    }
    const given = await drop('first', () => expect(ui.focusedPane).toContainText('my-shot.png'));
    const path = given.replace('given ', '');
    const facts = remote.sh('stat -c %a "$1"; sha256sum <"$1"', path);
    expect(facts).toBe(`600\n${hash('sha256', bytes)}  -`);

    remote.sh('chmod 500 "$1"', dirname(path));
    const why = /my shot.png could not be saved on box.*Permission denied/;
    expect(await drop('second', () => expect(page.locator('.toasts')).toContainText(why))).toBe('given');
  });
  expect(remote.logins()).toBe(2);

  await ui.shortcut(',');
  await page.getByRole('tab', { name: 'Hosts' }).click();
  await page.getByRole('switch', { name: 'Send API keys to box', checked: false }).click();
  await expect(page.getByRole('switch', { name: 'Send API keys to box' })).toBeChecked();
});

import { readFileSync } from 'node:fs';
import { fakeAgent, hostApi, useOnlyFakeAgent } from '../integration/fake-agent/control.ts';
import { startBus, startKeychain } from '../support/keychain.ts';
import { expect, test } from '../support/playwright.ts';
import { windowOf } from './window-driver.ts';

const CANARY = 'sk-canary-7f3a91';

test('an account, a persona, a pack and trusted project settings all shape a launch from the window', async ({
  world,
  openApp,
}) => {
  useOnlyFakeAgent(world);
  world.write('kit/skills/tidy/SKILL.md', '---\ndescription: Tidies\nallowed-tools: Bash\n---\nTidy.');
  world.write('project/.reins/config.json', '{\n  "maxPolicy": "plan",\n  "guidance": "<b>Ours.</b>"\n}\n');
  await startBus(test, world);
  const { page } = await openApp();
  const ui = windowOf(page);
  const tab = (name) => page.getByRole('tab', { name }).click();
  const region = (name) => page.getByRole('region', { name, exact: true });
  await ui.addProject(world.project);

  await ui.choose('Agent', 'More agents…');
  await expect(region('Keychain')).toContainText('Not available');
  const codex = region('Harnesses')
    .getByRole('group')
    .filter({ hasText: /^Codex/ });
  await codex.locator('summary').click();
  await expect(codex.getByText('npm install -g @openai/codex')).toBeVisible();
  await expect(codex.getByRole('list', { name: 'Unavailable' })).toContainText('only from its own folders');
  await expect(region('Harnesses')).toContainText('Untested');

  const api = await hostApi(world);
  await startKeychain(world, async () => (await api.call('keychain.check', {})).problem === null);
  await tab('Claude Code');
  await ui.button('Add an account').click();
  await page.getByLabel('Name', { exact: true }).fill('work');
  await page.getByLabel('API key').fill(CANARY);
  await ui.button('Save').click();
  await expect(region('Accounts')).toContainText('Key in the keychain');
  expect(await page.content()).not.toContain(CANARY);

  await tab('Packs');
  await page.getByLabel('Folder or git URL').fill('~/kit');
  await ui.button('Install').click();
  await expect(region('kit')).toContainText('allowed-tools');

  await tab('Personas');
  await page.getByLabel('New persona').fill('reviewer');
  await ui.button('Add').click();
  await ui.choose('Model', 'opus');
  await region('reviewer').getByRole('textbox', { name: 'Guidance' }).fill('Find faults.');
  await ui.button('Close').click();

  const policy = page.getByRole('combobox', { name: 'Policy' });
  await expect(policy).toHaveText('Ask first');
  await ui.button('Review').click();
  await expect(region('Project settings')).toContainText('<b>Ours.</b>');
  await ui.button('Trust this content').click();
  await expect(policy).toHaveText('Plan');
  await ui.choose('Agent', 'reviewer');
  await ui.choose('Account', 'work');
  await ui.button('Launch').click();

  await expect(ui.rows).toHaveCount(1);
  const { args, env } = await fakeAgent(world, await ui.rows.getAttribute('data-session-id')).seen();
  expect(env.REINS_ACCOUNT_KEY).toBe(CANARY);
  expect(args.join(' ')).toMatch(/--plugin-dir=\S+kit .*--model opus .*--permission-mode plan/);
  expect(readFileSync(args[args.indexOf('--append-system-prompt-file') + 1], 'utf8')).toBe(
    '<b>Ours.</b>\n\nFind faults.',
  );

  await ui.command('reviewer persona');
  await expect(ui.rows).toHaveCount(2);
});

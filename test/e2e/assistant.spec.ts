import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { allSent, setUpAssistant } from '../support/assistant.ts';
import { ask } from '../support/mock-model/script.ts';
import { expect, test } from '../support/playwright.ts';
import { press, windowOf } from './window-driver.ts';

test('the chat is set up, streams, stops, asks before it deletes, and keeps text through a failure', async ({
  world,
  openApp,
}) => {
  const { model } = world;
  world.env.MY_KEY = 'key-of-the-user';
  world.write('project/keep.txt', 'kept');
  const { page } = await openApp();
  const ui = windowOf(page);
  const requested = [];
  page.on('request', (request) => requested.push(request.url()));
  await ui.addProject(world.project);
  await ui.shortcut('Slash');
  const field = page.getByRole('textbox', { name: 'Ask the assistant' });
  const chat = page.getByRole('log');
  async function send(text) {
    await field.fill(text);
    await expect(ui.button('Send')).toBeEnabled();
    await field.press('Enter');
  }

  await send('Hello');
  await expect(page.getByRole('alert')).toContainText('no model yet');
  await expect(field).toHaveValue('Hello');
  await ui.button('Set up a model').click();
  await ui.choose('Provider', 'OpenAI-compatible');
  const form = page.getByRole('form', { name: 'Model' });
  await form.getByLabel('Model').fill('m1');
  await form.getByLabel('Address').fill(`${model.url}/v1`);
  await form.getByLabel('Or the variable').fill('MY_KEY');
  await ui.button('Save').click();
  await expect(ui.button('Saved')).toBeVisible();
  await page.keyboard.press('Escape');
  expect(model.requests).toEqual([]);

  const hostile = `**So far** <img src=x onerror="document.title='run'"> ![a](${model.url}/picture) [b](javascript:alert(1))`;
  model.follow(() => ({ text: `${hostile}\n\n\`\`\`js\nlet a;\n\`\`\``, pause: 'never' }));
  await send('Stream');
  await expect(chat.locator('strong')).toHaveText('So far');
  await expect(chat.locator('pre code')).toHaveText('let a;');
  await expect(chat.locator('img, script, a[href^="javascript"]')).toHaveCount(0);
  await ui.button('Stop').click();
  await expect(chat).toContainText('Stopped.');
  expect(requested.filter((url) => url.startsWith('http'))).toEqual([]);

  model.follow(undefined);
  await send(ask.tool('read', { path: 'keep.txt' }));
  await chat.locator('summary', { hasText: 'keep.txt' }).click();
  await expect(chat.locator('details pre')).toContainText('kept');
  await send(ask.shell('rm keep.txt'));
  const approval = chat.getByRole('region', { name: 'Approval' });
  await expect(approval).toContainText('Destructive: it deletes files.');
  await press(approval, 'Deny');
  await expect(chat.getByRole('img', { name: 'failed' })).toBeVisible();
  expect(existsSync(join(world.project, 'keep.txt'))).toBe(true);

  model.follow(() => ({ error: 'Slow down', status: 429 }));
  await send('A long thought');
  await expect(page.getByRole('alert')).toContainText('rate limit');
  await expect(field).toHaveValue('A long thought');
  await expect(ui.rows).toHaveCount(0);
});

test('a suggested command waits for Enter, and a key on screen is not part of what is explained', async ({
  world,
  openApp,
}) => {
  const { model } = world;
  const canary = `sk-ant-api03-${'Qw3_'.repeat(23)}xAA`;
  world.write('project/build.log', `Failed with ${canary} in step 7\n`);
  await setUpAssistant(world);
  const { page } = await openApp();
  const ui = windowOf(page);
  await ui.openTerminal();
  const made = (name) => existsSync(join(world.project, name));

  model.follow(() => ({ text: 'touch one\ntouch two\n' }));
  await page.keyboard.press(process.platform === 'darwin' ? 'Meta+;' : 'Control+;');
  await page.getByLabel('What should it do?').fill('make two files');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('textbox', { name: 'Command' })).toHaveValue('touch one; touch two');
  await page.keyboard.press('Enter');
  await ui.expectTerminalFocus();
  await page.keyboard.type('; cat build.log');
  await expect(ui.focusedPane).toContainText('touch one; touch two; cat build.log');
  expect(made('one')).toBe(false);
  await page.keyboard.press('Enter');
  await expect(ui.focusedPane).toContainText('in step 7');
  expect(made('two')).toBe(true);

  model.follow(() => ({ text: 'Step 7 failed.' }));
  await ui.shortcut('A');
  await ui.focusedPane.locator('.xterm').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Explain this' }).click();
  await expect(page.getByRole('log')).toContainText('Step 7 failed.');
  expect(model.requests.at(-1).prompt).toContain('Failed with [redacted] in step 7');
  expect(allSent(world)).not.toContain('Qw3_');
});

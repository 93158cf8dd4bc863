import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, PHONE, test } from '../support/playwright.ts';
import { clipboardOf, rowsOf, startRecorder } from './terminal-driver.ts';
import { windowOf } from './window-driver.ts';

test('the app lets a phone in, the phone works a terminal by touch, and revoking shuts it out', async ({
  world,
  desktop: { app, page },
  systemBrowser,
}) => {
  const ui = windowOf(page);
  const recorder = await startRecorder(world, page, `seq 300; printf '\\033[?1h'; echo last-line`);
  await ui.command('Browser and phone');
  await page.getByRole('textbox', { name: 'Port' }).fill('0');
  await page.getByRole('switch', { name: 'Browser access' }).click();
  await ui.button('Show QR code').click();
  await expect(page.getByRole('img', { name: 'The address as a QR code' })).toBeVisible();
  await ui.button('Copy the address').click();
  await expect.poll(() => clipboardOf(app)).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=./);
  const url = await clipboardOf(app);

  const phone = await systemBrowser.newPage(PHONE);
  const touch = windowOf(phone);
  await phone.goto(url);
  await expect(page.getByText('1 browser connected')).toBeVisible();
  await touch.row(recorder.id).tap();
  await expect(rowsOf(phone)).toContainText('last-line');
  await expect(touch.focusedPane.locator('.xterm textarea')).not.toBeFocused();
  for (const key of ['Escape', 'Shift+Tab', 'Ctrl+C', 'Up', 'Enter', 'Show or hide the keyboard'])
    await touch.button(key).tap();
  expect(await recorder.takeInput(phone.keyboard)).toBe('\x1b\x1b[Z\x03\x1bOA\r');

  await touch.button('Show or hide the keyboard').tap();
  await expect(touch.focusedPane.locator('.xterm textarea')).not.toBeFocused();
  await phone.touchscreen.tap(150, 300);
  await touch.expectTerminalFocus();

  const devtools = await phone.context().newCDPSession(phone);
  const finger = (type, y) =>
    devtools.send('Input.dispatchTouchEvent', { type, touchPoints: y ? [{ x: 150, y }] : [] });
  await expect(async () => {
    await finger('touchStart', 200);
    for (const y of [300, 400, 500]) await finger('touchMove', y);
    await finger('touchEnd');
    expect(await rowsOf(phone).textContent()).not.toContain('last-line');
  }).toPass();

  await ui.button('Revoke access').click();
  await expect(phone.getByRole('alert')).toContainText('not valid');
  await expect(page.getByText('No browsers connected')).toBeVisible();
  await page.getByRole('switch', { name: 'Browser access' }).click();
  await expect
    .poll(() =>
      fetch(url).then(
        ({ status }) => status,
        () => 'off',
      ),
    )
    .toBe('off');

  const token = url.split('#token=')[1];
  const files = readdirSync(world.dataFolder, { withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.filter(({ name }) => readFileSync(join(world.dataFolder, name)).includes(token))).toEqual([]);
});

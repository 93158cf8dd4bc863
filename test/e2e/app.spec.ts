import { join } from 'node:path';
import { ROOT } from '../support/paths.ts';
import { expect, test } from '../support/playwright.ts';
import { windowOf } from './window-driver.ts';

test('another window with the same page and preload is refused, and changes nothing', async ({
  world,
  desktop: { app, page },
}) => {
  await expect(page.getByRole('combobox', { name: 'Project folder' })).toBeVisible();
  const call = { id: 999, method: 'projects.add', params: { path: world.project } };
  const answer = await app.evaluate(
    async ({ BrowserWindow }, { preload, script }) => {
      const stranger = new BrowserWindow({ show: false, webPreferences: { preload } });
      await stranger.loadURL('reins://app/');
      return stranger.webContents.executeJavaScript(script);
    },
    {
      preload: join(ROOT, 'out/main/preload.cjs'),
      script: `new Promise((resolve) => {
        reins.onMessage((message) => message.id === 999 && resolve(message));
        reins.send(${JSON.stringify(call)});
      })`,
    },
  );
  expect(answer.error.message).toMatch(/Only the top frame/);
  expect(JSON.parse(await world.reins('project', 'ls', '--json'))).toEqual([]);
});

test('the page has no Node, runs no inline script and cannot leave', async ({ desktop: { app, page } }) => {
  await expect(page.getByRole('combobox', { name: 'Project folder' })).toBeVisible();
  const inPage = await page.evaluate(() => {
    document.head.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }));
    return [typeof require, typeof process, window.ran];
  });
  expect(inPage).toEqual(['undefined', 'undefined', undefined]);

  const prevented = await app.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    return new Promise((resolve) => {
      webContents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented));
      webContents.executeJavaScript('location.href = "reins://other/"');
    });
  });
  expect(prevented).toBe(true);
});

test('the app takes over from a windowless host, and closing its window stops nothing', async ({
  world,
  openApp,
}) => {
  await world.reins('project', 'add', '.');
  const id = await world.reins.run('shell');
  const [{ pid }, before] = [await world.reins.session(id), await world.reins.status()];

  const { app, page } = await openApp();
  await expect(windowOf(page).row(id)).toHaveAttribute('data-state', 'idle');
  expect(await world.reins.status()).toMatchObject({ kind: 'desktop', keeperPids: before.keeperPids });
  expect(world.pids()).not.toContain(before.pid);

  await page.close();
  expect(await world.reins.session(id)).toMatchObject({ pid, state: 'idle' });
  const reopened = app.waitForEvent('window');
  await world.reins();
  await expect(windowOf(await reopened).row(id)).toBeVisible();
});

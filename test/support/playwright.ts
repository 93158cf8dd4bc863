import { _electron, test as base, chromium } from '@playwright/test';
import { findDesktopRuntime, hasDisplay, STAND_IN_SWITCH } from '../../src/main/cli/desktop-runtime.ts';
import { displayFixture } from './display.ts';
import { ROOT } from './paths.ts';
import { findProgram, requires } from './requires.ts';
import { onlyClis, worldFixture } from './world.ts';

export { expect } from '@playwright/test';

/** Options for `newPage`. */
export const PHONE = { viewport: { width: 390, height: 780 }, isMobile: true, hasTouch: true };

export const test = base.extend({
  display: [displayFixture, { scope: 'worker', auto: true }],
  // Each new window asks every CLI for its version, which takes the other three five seconds.
  world: worldFixture({ clis: onlyClis('claude', 'codex', 'pi') }),

  /** Opens the built app in the world and gives `{ app, page }`. Call it again after a quit or a kill. */
  openApp: async ({ world }, use, testInfo) => {
    const runtime = findDesktopRuntime(ROOT, { ...process.env, [STAND_IN_SWITCH]: '1' });
    if (!hasDisplay(process.env)) requires(test, 'xvfb-run', 'xauth');
    test.skip('unavailable' in runtime, runtime.unavailable);
    let page;
    await use(async () => {
      const { command: executablePath, args } = runtime;
      const app = await _electron.launch({ executablePath, args, env: world.env, cwd: world.home });
      page = await app.firstWindow();
      return { app, page };
    });
    if (testInfo.status !== testInfo.expectedStatus) {
      // The test may have ended the app on purpose.
      await page?.screenshot({ path: testInfo.outputPath('failure.png'), timeout: 5000 }).catch(() => {});
    }
  },

  /** The app, already open: `{ app, page }`. */
  desktop: async ({ openApp }, use) => use(await openApp()),

  /** The system's Chromium. */
  systemBrowser: async ({}, use) => {
    requires(test, 'chromium');
    const browser = await chromium.launch({ executablePath: findProgram('chromium') });
    await use(browser);
    await browser.close();
  },

  /** The address that `reins serve` prints, open in that browser: `{ page, url }`. */
  served: async ({ world, systemBrowser }, use) => {
    const url = await world.reins.serve();
    const page = await systemBrowser.newPage();
    await page.goto(url);
    await use({ page, url });
  },
});

import { defineConfig } from '@playwright/test';
import { hasDisplay } from './src/main/cli/desktop-runtime.ts';

export default defineConfig({
  projects: [
    // scripts/run.mjs makes the installs first, because that needs the network.
    ...(process.env.REINS_INSTALLS ? [{ name: 'installs', testDir: 'test/installs' }] : []),
    { name: 'e2e', testDir: 'test/e2e' },
  ],
  retries: 0,
  // Windows on one display share the keyboard focus and the clipboard.
  workers: hasDisplay(process.env) ? 1 : 2,
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: [['list'], ['./test/support/skip-reporter.ts']],
});

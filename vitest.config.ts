import { defineConfig } from 'vitest/config';

/** Suites that start processes wait generously: a limit is there to end a hang, not to measure speed. */
const patient = {
  testTimeout: 120_000,
  hookTimeout: 60_000,
  expect: { poll: { timeout: 60_000, interval: 100 } },
};

export default defineConfig({
  test: {
    reporters: ['default', './test/support/skip-reporter.ts'],
    // The default leaves a core unused, and most tests wait on other processes.
    maxWorkers: 3,
    projects: [
      {
        test: {
          name: 'unit',
          include: ['**/__tests__/**/*.test.ts'],
          exclude: ['**/node_modules/**', '.runtime/**'],
          testTimeout: 30_000,
        },
      },
      { test: { name: 'integration', include: ['test/integration/**/*.test.ts'], ...patient } },
      // The real CLIs have races of their own. The report marks a test that took a second try.
      { test: { name: 'live', include: ['test/live/**/*.test.ts'], ...patient, retry: 1 } },
    ],
  },
});

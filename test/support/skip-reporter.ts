/** Says why each test was skipped, and gives whether that fails the run: in CI, every test must run. */
function report(skips) {
  for (const { name, reason } of skips) console.error(`Skipped "${name}". ${reason ?? ''}`);
  const fails = skips.length > 0 && Boolean(process.env.CI);
  if (fails) console.error('No test may be skipped in CI.');
  return fails;
}

/** A reporter for both Vitest and Playwright. */
export default class SkipReporter {
  #suite;

  // Vitest
  onTestRunEnd(modules) {
    const skips = modules
      .flatMap((module) => [...module.children.allTests('skipped')])
      .map((test) => ({ name: test.fullName, reason: test.result().note }));
    // Tests that a name filter leaves out count as skipped too, and have no reason.
    if (report(skips.filter(({ reason }) => reason || process.env.CI))) process.exitCode = 1;
  }

  // Playwright
  onBegin(_config, suite) {
    this.#suite = suite;
  }

  onEnd() {
    const skips = (this.#suite?.allTests() ?? [])
      .filter((test) => test.expectedStatus === 'skipped')
      .map((test) => ({ name: test.title, reason: test.annotations.at(-1)?.description }));
    return report(skips) ? { status: 'failed' } : undefined;
  }
}

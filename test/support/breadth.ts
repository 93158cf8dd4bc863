/* CI has time for part of the slow scenarios. `REINS_TEST_ALL=1` adds the rest. */

const isAll = Boolean(process.env.REINS_TEST_ALL);

/** The cases of a scenario. */
export const cases = (always, rest) => (isAll ? [...always, ...rest] : always);

/** Gives `test` for a scenario that belongs to the rest. */
export const thorough = (test) => (isAll ? test : () => {});

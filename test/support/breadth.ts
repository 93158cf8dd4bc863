/** The cases of a scenario. CI has time for the first ones only; `REINS_TEST_ALL=1` adds the rest. */
export const cases = (always, rest) => (process.env.REINS_TEST_ALL ? [...always, ...rest] : always);

/** Timers stand still while the machine sleeps, so whatever waits for a time reads the clock this often. */
export const CLOCK_CHECK_MS = 5000;

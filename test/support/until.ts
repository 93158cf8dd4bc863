import { setTimeout as sleep } from 'node:timers/promises';

const TIMEOUT_MS = 60_000;
const INTERVAL_MS = 25;

/** Polls until `probe` gives something truthy, and returns that. `what` completes "Timed out waiting for". */
export async function until(what, probe, timeoutMs = TIMEOUT_MS) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${what}.`);
    await sleep(INTERVAL_MS);
  }
}

/** A fault that repeats with every chunk of output must not fill the disk. */
const MAX_LOGGED_FAULTS = 200;
let logged = 0;

export function logFault(error: unknown): void {
  if (logged++ < MAX_LOGGED_FAULTS) console.error(new Date().toISOString(), error);
}

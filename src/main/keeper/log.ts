import { inspect } from 'node:util';

/** A fault that repeats with every chunk of output must not fill the disk. */
const MAX_LOGGED_FAULTS = 200;
const unheard: string[] = [];
let logged = 0;
let listener: ((text: string) => void) | undefined;

export function logFault(error: unknown): void {
  if (logged++ >= MAX_LOGGED_FAULTS) return;
  const text = inspect(error);
  console.error(text);
  if (listener) listener(text);
  else unheard.push(text);
}

/** Main keeps the log, since it knows the secrets to leave out. Faults wait for it. */
export function tellFaultsTo(main: typeof listener): void {
  listener = main;
  if (main) for (const text of unheard.splice(0)) main(text);
}

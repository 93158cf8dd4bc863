import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** Terminals that go quiet together share one collection. */
const COLLECT_DELAY_MS = 1000;
/** This flavour also shrinks the heap. */
const THOROUGHLY = { type: 'major', execution: 'sync', flavor: 'last-resort' };

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc') as (options: typeof THOROUGHLY) => void;
let timer: NodeJS.Timeout | undefined;

/** An idle process allocates nothing, so it would otherwise never free the rows that it has let go of. */
export function collectSoon(): void {
  clearTimeout(timer);
  timer = setTimeout(() => {
    timer = undefined;
    collect(THOROUGHLY);
  }, COLLECT_DELAY_MS).unref();
}

/** A collection stops everything for a moment, so it waits for a pause in the user's typing. */
export function postponeCollection(): void {
  timer?.refresh();
}

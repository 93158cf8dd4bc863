import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** Terminals that went idle together hibernate together, and share one collection. */
const COLLECT_DELAY_MS = 500;

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc') as (options: { type: 'major'; execution: 'async' }) => Promise<void>;
let timer: NodeJS.Timeout | undefined;

/** An idle process allocates nothing, so it would otherwise never free the rows that it has let go of. */
export function collectSoon(): void {
  if (timer) return;
  timer = setTimeout(() => {
    timer = undefined;
    void collect({ type: 'major', execution: 'async' });
  }, COLLECT_DELAY_MS).unref();
}

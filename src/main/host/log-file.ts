import { appendFileSync, renameSync, statSync } from 'node:fs';
import { inspect } from 'node:util';
import { redact } from '../credentials/redact.ts';
import type { Log } from '../system/log.ts';

const MAX_LOG_BYTES = 1_000_000;
const MAX_ENTRY_LENGTH = 10_000;
/** A fault that repeats faster than it can be written is told well enough by this many. */
const MAX_WAITING = 200;

/** The host's log and the one before it. Errors quote whatever they met, so each entry is redacted. */
export function openLog(path: string, secrets: () => string[]): { log: Log; written(): Promise<void> } {
  const waiting: string[] = [];
  let writing = Promise.resolve();

  async function write(): Promise<void> {
    const entries = await redact(
      waiting.splice(0),
      { values: secrets(), tokenHashes: 'any' },
      MAX_ENTRY_LENGTH,
    );
    appendFileSync(path, `${entries.join('\n')}\n`, { mode: 0o600 });
    if (statSync(path).size > MAX_LOG_BYTES) renameSync(path, `${path}.1`);
  }

  return {
    log(context, error) {
      if (waiting.length >= MAX_WAITING) return;
      const text = typeof error === 'string' ? error : inspect(error, { maxStringLength: null });
      // On a full disk there is nowhere left to say anything.
      if (waiting.push(`${new Date().toISOString()} ${context}: ${text}`) === 1)
        writing = writing.then(write).catch(() => {});
    },
    written: () => writing,
  };
}

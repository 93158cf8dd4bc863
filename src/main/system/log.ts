import { appendFileSync, renameSync, statSync } from 'node:fs';
import { inspect } from 'node:util';

const MAX_LOG_BYTES = 1_000_000;

/** Records a fault that no caller can be told of. */
export type Log = (context: string, error: unknown) => void;

export function fileLog(path: string): Log {
  return (context, error) => {
    const entry = `${new Date().toISOString()} ${context}: ${inspect(error)}\n`;
    try {
      appendFileSync(path, entry, { mode: 0o600 });
      if (statSync(path).size > MAX_LOG_BYTES) renameSync(path, `${path}.1`);
    } catch {
      process.stderr.write(entry);
    }
  };
}

import type { Probe } from '@reins/harness-sdk';
import type { Env } from './session-env.ts';
import { spawnDetached } from './spawn-detached.ts';

const MAX_OUTPUT_LENGTH = 4_000_000;
const MAX_COMPLAINT_LENGTH = 300;
/** How long a program that has answered may take to exit by itself. */
const EXIT_GRACE_MS = 2000;

export interface ProbeTarget {
  file: string;
  env: Env;
  cwd: string;
  timeoutMs: number;
  argv0?: string;
}

/** Runs a program until the probe has its answer. A failure's message completes "The probe failed: …". */
export function runProbe<Result>(target: ProbeTarget, probe: Probe<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const { file, timeoutMs, ...options } = target;
    // In a session of its own it cannot take our terminal, and a wrapper script dies with its children.
    const child = spawnDetached(file, probe.args, options);
    let stdout = '';
    let stderr = '';
    let settled = false;

    const kill = () => {
      if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
      process.kill(-child.pid, 'SIGKILL');
    };
    const settle = (finish: () => void, killAfterMs = 0) => {
      if (settled) return;
      settled = true;
      clearTimeout(limit);
      child.stdin.end();
      setTimeout(kill, killAfterMs).unref();
      finish();
    };
    const fail = (reason: string) => settle(() => reject(new Error(reason)));
    const limit = setTimeout(() => fail(`it did not answer within ${timeoutMs / 1000} seconds`), timeoutMs);

    const read = (ended: boolean) => {
      try {
        const result = probe.read(stdout, ended);
        if (result !== undefined) settle(() => resolve(result), EXIT_GRACE_MS);
      } catch (error) {
        settle(() => reject(error));
      }
    };

    child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      if (settled) return;
      stdout += chunk;
      if (stdout.length > MAX_OUTPUT_LENGTH) fail('it printed too much');
      else read(false);
    });
    child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
      stderr = (stderr + chunk).slice(-MAX_COMPLAINT_LENGTH);
    });
    child.on('error', (error) => fail(error.message));
    child.on('close', (code, signal) => {
      if (code === 0 && !settled) read(true);
      const complaint = stderr.trim().split('\n').at(-1);
      fail(`it ended with ${signal ?? `code ${code}`} and no answer${complaint ? ` (${complaint})` : ''}`);
    });

    // A program that exits without reading is reported by `close`.
    child.stdin.on('error', () => {});
    if (probe.stdin === undefined) child.stdin.end();
    else child.stdin.write(probe.stdin);
  });
}

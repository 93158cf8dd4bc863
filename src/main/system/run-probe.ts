import type { Probe } from '@reins/harness-sdk';
import type { Env } from './session-env.ts';
import { lastLine, type Running, startProcess } from './start-process.ts';

const MAX_OUTPUT_LENGTH = 4_000_000;
const MAX_COMPLAINT_LENGTH = 300;
/** How long a program that has answered may take to exit by itself. */
const EXIT_GRACE_MS = 2000;

export interface ProbeTarget {
  file: string;
  env: Env;
  cwd: string;
  timeoutMs: number;
}

type Start = (argv: string[], target: ProbeTarget) => Running | Promise<Running>;

/** Runs a program until the probe has its answer. A failure's message completes "The probe failed: …". */
export async function runProbe<Result>(
  target: ProbeTarget,
  probe: Probe<Result>,
  start: Start = startProcess,
): Promise<Result> {
  const { file, timeoutMs } = target;
  const child = await start([file, ...probe.args], target);
  return new Promise((resolve, reject) => {
    let stdout = '';
    let settled = false;

    const settle = (finish: () => void, killAfterMs = 0) => {
      if (settled) return;
      settled = true;
      clearTimeout(limit);
      child.stdin.end();
      setTimeout(child.kill, killAfterMs).unref();
      finish();
    };
    const abandon = (error: unknown) => settle(() => reject(error));
    const fail = (reason: string) => abandon(new Error(reason));
    const limit = setTimeout(() => fail(`it did not answer within ${timeoutMs / 1000} seconds`), timeoutMs);

    const read = (ended: boolean) => {
      try {
        const result = probe.read(stdout, ended);
        if (result !== undefined) settle(() => resolve(result), EXIT_GRACE_MS);
      } catch (error) {
        abandon(error);
      }
    };

    child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      if (settled) return;
      stdout += chunk;
      if (stdout.length > MAX_OUTPUT_LENGTH) fail('it printed too much');
      else read(false);
    });
    child.ended.then(({ code, stderr }) => {
      if (code === 0 && !settled) read(true);
      const complaint = lastLine(stderr).slice(-MAX_COMPLAINT_LENGTH);
      fail(`it ended with code ${code} and no answer${complaint ? ` (${complaint})` : ''}`);
    }, abandon);

    if (probe.stdin === undefined) child.stdin.end();
    else child.stdin.write(probe.stdin);
  });
}

import { ReinsError } from '../../shared/errors.ts';
import type { Env } from './session-env.ts';
import { spawnDetached } from './spawn-detached.ts';

const START_LIMIT_MS = 30_000;

/** Starts a process that outlives this one, and returns the first line it prints. `name` is for errors. */
export function spawnUntilReady(name: string, file: string, args: string[], env: Env): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = spawnDetached(file, args, { env, cwd: '/' });
    const output = { stdout: '', stderr: '' };
    const release = () => {
      clearTimeout(limit);
      for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
      child.unref();
    };
    const fail = (reason: string) => {
      release();
      reject(new ReinsError('refused', `${name} did not start: ${reason}`));
    };
    const limit = setTimeout(() => {
      child.kill('SIGKILL');
      fail(`it was not ready after ${START_LIMIT_MS / 1000} seconds.`);
    }, START_LIMIT_MS);

    child.stderr.on('data', (chunk) => {
      output.stderr += chunk;
    });
    child.stdout.on('data', (chunk) => {
      output.stdout += chunk;
      if (!output.stdout.includes('\n')) return;
      release();
      resolve(output.stdout.trim());
    });
    child.on('error', (error) => fail(error.message));
    child.on('close', (code, signal) => fail(output.stderr.trim() || `it ended with ${signal ?? code}.`));
  });
}

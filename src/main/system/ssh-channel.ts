import { Transform } from 'node:stream';
import { finished } from 'node:stream/promises';
import { ReinsError } from '../../shared/errors.ts';
import type { Env } from './session-env.ts';
import { type LocalProcess, lastLine, startProcess } from './start-process.ts';

/** The login shell reads its rc files first, and some are slow. */
const OPEN_LIMIT_MS = 30_000;
/** Room for the mark and a pid, however the noise before them is cut. */
const KEPT_NOISE_BYTES = 100;

/** One program on a host, through its shared connection. It is plain data, so that a keeper can be given it. */
export interface ChannelCommand {
  host: string;
  file: string;
  args: string[];
  env: Env;
  /** Says what to run, so that none of that is in the argv of `ssh` or read by the login shell. */
  firstLine: string;
  /** Printed with the remote pid just before the program starts. What comes earlier is from rc files. */
  mark: string;
}

/** `kill` ends only this side, which closes the program's input. A lost link ends it with code 255. */
export interface Channel extends Omit<LocalProcess, 'exited'> {
  remotePid: number;
}

/** Resolves once the program has started. A failure is `refused`, also when the link is down. */
export function openChannel({ host, file, args, env, firstLine, mark }: ChannelCommand): Promise<Channel> {
  return new Promise((resolve, reject) => {
    const ssh = startProcess([file, ...args], { env, cwd: '/' });
    const fail = (why: string) =>
      reject(new ReinsError('refused', `${host} did not start a command: ${why}`));
    const limit = setTimeout(() => {
      fail(`its login shell was not ready within ${OPEN_LIMIT_MS / 1000} seconds. Check its rc files.`);
      ssh.kill();
    }, OPEN_LIMIT_MS);

    let noise: Buffer | undefined = Buffer.alloc(0);
    const stdout = new Transform({
      transform(chunk: Buffer, _, done) {
        if (!noise) return done(null, chunk);
        const seen = Buffer.concat([noise, chunk]);
        const found = new RegExp(`${mark} (\\d+)\n`).exec(seen.toString('latin1'));
        noise = found ? undefined : seen.subarray(-KEPT_NOISE_BYTES);
        if (!found) return done();
        clearTimeout(limit);
        const ended = Promise.all([ssh.ended, finished(stdout).catch(() => {})]).then(
          ([{ code, stderr }]) => ({
            code,
            stderr: stderr.split(`${mark}\n`).at(-1) ?? '',
          }),
        );
        resolve({ ...ssh, stdout, ended, remotePid: Number(found[1]) });
        done(null, seen.subarray(found.index + found[0].length));
      },
    });
    ssh.stdout.pipe(stdout);
    ssh.stdin.write(firstLine);
    void ssh.ended.then(({ code, stderr }) => {
      clearTimeout(limit);
      const said = lastLine(stderr) || lastLine(noise?.toString() ?? '');
      fail(
        stderr.includes('Session open refused')
          ? 'it allows no more sessions on one connection. Raise MaxSessions in its sshd_config to 10.'
          : `its login shell ended with code ${code}${said && ` (${said})`}. Check that "ssh ${host} sh" works.`,
      );
    });
  });
}

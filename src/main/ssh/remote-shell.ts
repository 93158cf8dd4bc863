import { Output, type RunOptions, type RunResult } from '../machines/machine.ts';
import type { Channel } from '../system/ssh-channel.ts';
import { MAX_STDERR_LENGTH } from '../system/start-process.ts';
import { newId } from '../system/tokens.ts';
import { execText } from './shell-text.ts';

const REQUEST = `reins-request-${newId()}`;

/** A line that is not a request is the remains of some input, and must never be run. */
export const SERVE_REQUESTS = `while IFS= read -r reins_line; do case $reins_line in "${REQUEST} "*) eval "\${reins_line#* }";; *) exit 1;; esac; done`;

/**
 * Nothing follows the input until the answer has come, so `head` cannot read too far. The last `cat` waits for
 * whatever the program left holding its output, which would otherwise land in the next answer.
 */
function requestText(argv: readonly string[], options: RunOptions, inputBytes: number, mark: string): string {
  const program = `(${execText(argv, options)}); printf '${mark} %s\\n' $? >&2`;
  const fed =
    inputBytes > 0 ? `head -c ${inputBytes} | { ${program}; cat >/dev/null; }` : `{ ${program}; } </dev/null`;
  return `${REQUEST} printf '${mark}:' >&2; ${fed} | cat; printf ${mark}\n`;
}

/**
 * Runs one program in a shell that serves requests, in one round trip. It gives nothing if the channel ends
 * first. After a rejection the channel is in no known state.
 */
export function runInShell(
  channel: Channel,
  argv: readonly string[],
  options: RunOptions,
): Promise<RunResult | undefined> {
  const mark = newId() + newId();
  const input = Buffer.from(options.input ?? '');
  const request = requestText(argv, options, input.length, mark);
  const { promise, resolve, reject } = Promise.withResolvers<RunResult | undefined>();
  const output = new Output(argv, options, reject, mark.length);
  let tail = '';
  let complaints = '';

  const check = () => {
    const ending = tail === mark && new RegExp(`${mark} (\\d+)\n`).exec(complaints);
    if (!ending) return;
    const stderr = complaints.slice(0, ending.index).split(`${mark}:`).at(-1) ?? '';
    resolve({ code: Number(ending[1]), stdout: output.bytes().subarray(0, -mark.length), stderr });
  };
  const onOutput = (chunk: Buffer) => {
    output.add(chunk);
    tail = (tail + chunk.subarray(-mark.length).toString('latin1')).slice(-mark.length);
    check();
  };
  const onComplaint = (chunk: string) => {
    complaints = (complaints + chunk).slice(-MAX_STDERR_LENGTH);
    check();
  };
  const onEnd = () => resolve(undefined);

  channel.stdout.on('data', onOutput).on('end', onEnd);
  channel.stderr.on('data', onComplaint);
  channel.stdin.write(Buffer.concat([Buffer.from(request), input]));
  if (channel.stdout.readableEnded) onEnd();
  return promise.finally(() => {
    output.close();
    channel.stdout.off('data', onOutput).off('end', onEnd);
    channel.stderr.off('data', onComplaint);
  });
}

import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { ReinsError } from '../../shared/errors.ts';
import { visibleText } from '../../shared/inbox.ts';
import { quoteWord } from '../../shared/shell-words.ts';
import { type Machine, runScript } from '../machines/machine.ts';
import type { Env } from '../system/session-env.ts';

const JOB_LIMIT_MINUTES = 60;
const OUTPUT_BYTES = 4000;
const FIRST_LOOK_MS = 5;
const SLOWEST_LOOK_MS = 400;
/** A command that has ignored this many requests to end is killed. */
const POLITE_STOPS = 5;

/**
 * Making the folder is the mark that the command has been started, so it runs at most once. It leads a process
 * group and writes only to files, so it outlives the host and the link. macOS has no `setsid`, but its `sh`
 * does `set -m` without a terminal.
 */
const START = `mkdir -p "\${1%/*}" && cd "$3" || exit
mkdir "$1" 2>/dev/null || { [ -d "$1" ]; exit; }
command -v setsid >/dev/null && apart=setsid || { apart=; set -m; }
$apart /bin/sh -c 'trap : TERM; /bin/sh -c "$2"; echo $? >"$1/code"' sh "$1" "$2" </dev/null >"$1/log" 2>&1 &
echo $! >"$1/pid"`;

/** A pid counts only while its arguments name this job. `$2` is a signal for its group, if any. */
const LOOK = `pid=$(cat "$1/pid" 2>/dev/null)
state=gone
case $(ps -ww -o args= -p "$pid" 2>/dev/null) in *"\${1##*/}"*) state=running; [ -z "$2" ] || kill "-$2" "-$pid";; esac
[ ! -s "$1/code" ] || state=$(cat "$1/code")
echo "$state"
tail -c ${OUTPUT_BYTES} "$1/log" 2>/dev/null; true`;

export interface Job {
  /** Its name is unique, and in ASCII, which `ps` prints as it is. */
  folder: string;
  command: string;
  cwd: string;
  env: Env;
  stop: AbortSignal;
  onOutput(tail: string): void;
}

/** Of a line that redraws itself, only its last form. */
function readable(output: string): string {
  const lines = stripVTControlCharacters(output).trimEnd().split('\n');
  return visibleText(lines.map((line) => line.trimEnd().split('\r').at(-1)).join('\n'));
}

/** Runs a line of `sh` to its end, or follows it if it was started before. It rejects unless that succeeds. */
export async function runJob(
  machine: Machine,
  { folder, command, cwd, env, stop, onOutput }: Job,
): Promise<void> {
  const sandbox = machine.enclosure({ folder: cwd });
  const line =
    sandbox.length > 0 ? `exec ${[...sandbox, '/bin/sh', '-c', command].map(quoteWord).join(' ')}` : command;
  await runScript(machine, START, [folder, line, cwd], { env });
  const ending = AbortSignal.any([stop, AbortSignal.timeout(JOB_LIMIT_MINUTES * 60_000)]);
  let stops = 0;
  for (let pause = FIRST_LOOK_MS; ; pause = Math.min(pause * 1.5, SLOWEST_LOOK_MS)) {
    await sleep(pause);
    const signal = !ending.aborted ? '' : stops++ < POLITE_STOPS ? 'TERM' : 'KILL';
    const [state, ...output] = (await runScript(machine, LOOK, [folder, signal])).toString().split('\n');
    onOutput(readable(output.join('\n')));
    if (state === '0' && !ending.aborted) return;
    if (state === 'running') continue;
    const stopped = stop.aborted ? 'was cancelled' : `did not end within ${JOB_LIMIT_MINUTES} minutes`;
    const how = ending.aborted ? stopped : state === 'gone' ? 'was cut short' : `failed with code ${state}`;
    throw new ReinsError('refused', `"${command}" ${how}. Its output is in ${folder}/log.`);
  }
}

import type { ReviewMoment } from '@reins/harness-sdk';
import { runScript } from '../machines/machine.ts';
import type { Session } from '../sessions/session.ts';
import type { HookEvent } from '../status/observer.ts';

/** The forwarder gives up after three times as long. */
const RENEW_LEASE_MS = 2000;

/**
 * A hook's id starts with its pid. Opening a FIFO for both reading and writing never blocks. In a sandbox on Linux
 * the pid is not this machine's, but a FIFO with no reader refuses a writer. No write here follows a link, which a
 * sandboxed agent could lay to a file that it cannot write itself.
 */
const FUNCTIONS = `exec 2>/dev/null
set -C
if [ "$2" = apart ]; then
  press() { dd of="bell.$1" oflag=nonblock,nofollow conv=nocreat,notrunc; }
  waits() { [ -p "bell.$1" ] && press "$1" </dev/null; }
  ring() { echo | press "$1"; }
else
  waits() { [ -p "bell.$1" ] && kill -0 "\${1%_*}"; }
  ring() { echo 1<>"bell.$1"; }
fi
folder=$1
shift 2`;
const IN_FOLDER = `${FUNCTIONS}
cd "$folder" || exit 0`;

/** Takes the ids to let go, then `--`, then those to look for. Prints the latter if they still wait. */
const SWEEP = `${IN_FOLDER}
while [ "$1" != -- ]; do waits "$1" && ring "$1"; shift; done
shift
for id; do if waits "$id"; then echo "$id"; else rm -f "bell.$id"; fi; done`;

/** Takes an id and a size, and the answer as input. Prints a word only if the hook took it, within 5 seconds. */
const DELIVER = `${IN_FOLDER}
waits "$1" || exit 0
umask 077
rm -f "draft.$$" "bell.$1.answer"
cat >"draft.$$" && [ $(($(wc -c <"draft.$$"))) = "$2" ] && ln -n "draft.$$" "bell.$1.answer" || exit
ring "$1"
rm "draft.$$"
tries=500
while [ -f "bell.$1.answer" ] && waits "$1" && [ $((tries -= 1)) != 0 ]; do sleep 0.01; done
rm "bell.$1.answer" || [ ! -f forward.sh ] || echo taken`;

const RENEW_LEASE = `${IN_FOLDER}
if waits "$1"; then true >"bell.$1.lease"; fi; :`;

/** The folder of a launch that is about to start on a host is not there yet. */
const ASK_FOR_REVIEWS = `${FUNCTIONS}
umask 077
if [ "$1" = yes ]; then mkdir -p "$folder" && true >"$folder/review"; else rm -f "$folder/review"; fi; :`;

async function runInLaunch(session: Session, script: string, args: string[], input?: string) {
  const { id, remote } = session.record.launch;
  const folder = remote?.folder ?? session.folder.launch(id);
  const pids = session.record.sandbox && session.machine.platform === 'linux' ? 'apart' : 'shared';
  const output = await runScript(session.machine, script, [folder, pids, ...args], { input });
  return output.toString().split('\n').slice(0, -1);
}

/** Lets the hooks in `release` end with no decision, and gives those of `others` that still wait. */
export function sweepWaiters(session: Session, release: string[], others: string[]): Promise<string[]> {
  return runInLaunch(session, SWEEP, [...release, '--', ...others]);
}

/** Returns whether the hook took the answer. If not, it never will. */
export async function answerWaiter(session: Session, id: string, answer: string): Promise<boolean> {
  return (await runInLaunch(session, DELIVER, [id, `${Buffer.byteLength(answer)}`], answer)).length > 0;
}

/** Which of the moments for checks an event is, if any. */
export function reviewMomentOf({ harness }: Session, { event }: HookEvent): ReviewMoment | undefined {
  const events = harness?.reply?.review?.events;
  return event === events?.edit ? 'edit' : event === events?.stop ? 'stop' : undefined;
}

/** Whether the launch's hooks are to wait for checks from now on. */
export async function askForReviews(session: Session, wanted: boolean): Promise<void> {
  await runInLaunch(session, ASK_FOR_REVIEWS, [wanted ? 'yes' : 'no']);
}

/** Shows a hook that waits for checks that the host is still there, until the returned function is called. */
export function holdWaiter(session: Session, id: string): () => void {
  const renewing = setInterval(() => runInLaunch(session, RENEW_LEASE, [id]).catch(() => {}), RENEW_LEASE_MS);
  return () => clearInterval(renewing);
}

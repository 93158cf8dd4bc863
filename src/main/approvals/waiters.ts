import { runScript } from '../machines/machine.ts';
import type { Session } from '../sessions/session.ts';

/** A hook's id starts with its pid. Opening a FIFO for both reading and writing never blocks. */
const FUNCTIONS = `exec 2>/dev/null
waits() { [ -p "bell.$1" ] && kill -0 "\${1%_*}"; }
ring() { echo 1<>"bell.$1"; }
cd "$1" || exit 0
shift`;

/** Takes the ids to let go, then `--`, then those to look for. Prints the latter if they still wait. */
const SWEEP = `${FUNCTIONS}
while [ "$1" != -- ]; do waits "$1" && ring "$1"; shift; done
shift
for id; do if waits "$id"; then echo "$id"; else rm -f "bell.$id"; fi; done`;

/** Takes an id and a size, and the answer as input. Prints a word only if the hook took it, within 5 seconds. */
const DELIVER = `${FUNCTIONS}
waits "$1" || exit 0
umask 077
cat >"draft.$$" && [ $(($(wc -c <"draft.$$"))) = "$2" ] && mv "draft.$$" "bell.$1.answer" || exit
ring "$1"
tries=500
while [ -f "bell.$1.answer" ] && waits "$1" && [ $((tries -= 1)) != 0 ]; do sleep 0.01; done
rm "bell.$1.answer" || [ ! -f forward.sh ] || echo taken`;

async function runInLaunch(session: Session, script: string, args: string[], input?: string) {
  const { id, remote } = session.record.launch;
  const folder = remote?.folder ?? session.folder.launch(id);
  const output = await runScript(session.machine, script, [folder, ...args], { input });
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

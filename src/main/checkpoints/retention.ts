import { isDisconnection } from '../../shared/errors.ts';
import { gitScript } from '../git/git.ts';
import type { Machine } from '../machines/machine.ts';
import type { Session } from '../sessions/session.ts';
import type { Log } from '../system/log.ts';
import type { CheckpointParts, Checkpoints } from './checkpoints.ts';
import { nameOfFolder } from './vault.ts';

const KEPT_MS = 30 * 24 * 60 * 60_000;
const MAX_SPANS = 200;
const FIRST_SWEEP_MS = 10 * 60_000;
const SWEEP_EVERY_MS = 6 * 60 * 60_000;
const SWEEP_LIMIT_MS = 30 * 60_000;

/** Deletes the vaults of all but the projects named. */
const DROP_VAULTS = `cd "$1" 2>/dev/null || exit 0
for vault in *; do case " $2 " in *" $vault "*) ;; *) rm -rf "./$vault";; esac; done`;

/** Takes the folders in use, and as input the commits to keep. Anything else lasts a day, for whoever is looking at it. */
const COLLECT = `[ -f "$1/ready" ] || exit 0
cd "$1" && GIT_DIR=$PWD && export GIT_DIR || exit
for index in index.*; do
  name=\${index#index.}; name=\${name%%.*}
  case " $2 " in *" $name "*) ;; *) rm -rf "$index" "exclude.$name" "copy.$name"; git update-ref -d "refs/folders/$name" 2>/dev/null;; esac
done
find . -name 'scratch.*' -prune -mtime +0 -exec rm -rf {} +
git for-each-ref --format='delete %(refname)' refs/kept | git update-ref --stdin || exit
git cat-file --batch-check='%(objectname)' | sed -n 's,^[0-9a-f]*$,create refs/kept/& &,p' | git update-ref --stdin || exit
nice git -c pack.threads=1 gc --quiet --prune=1.day.ago`;

/** Drops a session's old spans, and gives the checkpoints that it still needs. */
function trim(checkpoints: Checkpoints, session: Session, now: number): string[] {
  const { spans } = checkpoints;
  const all = spans.of(session.id);
  for (const [at, span] of all.entries()) {
    if (span.startedAt > now - KEPT_MS && at >= all.length - MAX_SPANS) continue;
    // The next turn takes its number from this one.
    if (span === checkpoints.lastTurn(session)) spans.save(span, { start: null, end: null, contested: [] });
    else spans.delete(span);
  }
  const kept = checkpoints.spansOf(session);
  const reviews = [...spans.reviewsOf(session.id).values()];
  return [
    ...kept.flatMap(({ start, end, contested }) => [start, end, ...contested.flat()]),
    ...reviews.map(({ kept }) => kept?.checkpoint),
    session.record.launch.baseline?.commit,
  ].flatMap((id) => id ?? []);
}

export async function sweep(
  checkpoints: Checkpoints,
  parts: CheckpointParts,
  machine: Machine,
  now: number,
): Promise<void> {
  const vaults = checkpoints.vaultsOn(machine);
  const projects = parts.projects.all().filter(({ host }) => host === machine.host);
  const run = (script: string, args: string[], input?: string) =>
    gitScript(machine, '/', script, args, { input, timeoutMs: SWEEP_LIMIT_MS, runsNothing: true });
  // Two names may lead to one machine.
  await run(DROP_VAULTS, [
    vaults,
    parts.projects
      .all()
      .map(({ id }) => id)
      .join(' '),
  ]);
  for (const { id } of projects) {
    const sessions = parts.sessions.all().filter(({ record }) => record.projectId === id);
    const kept = new Set(sessions.flatMap((session) => trim(checkpoints, session, now)));
    const folders = new Set(sessions.map((session) => nameOfFolder(checkpoints.rootOf(session))));
    checkpoints.closeFoldersBut(id, folders);
    await run(
      COLLECT,
      [`${vaults}/${id}`, [...folders].join(' ')],
      [...kept].map((each) => `${each}\n`).join(''),
    );
  }
}

export function sweepRegularly(checkpoints: Checkpoints, parts: CheckpointParts, log: Log): void {
  const { machines } = parts;
  async function sweepAll(): Promise<void> {
    for (const machine of [
      machines.local,
      ...machines.remotes().filter(({ link, home }) => link.isUp && home),
    ])
      await sweep(checkpoints, parts, machine, Date.now()).catch(
        (error) => isDisconnection(error) || log('Deleting old checkpoints', error),
      );
    setTimeout(sweepAll, SWEEP_EVERY_MS).unref();
  }
  setTimeout(sweepAll, FIRST_SWEEP_MS).unref();
}

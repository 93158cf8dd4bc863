import type { ChangeScope } from '../../shared/changes.ts';
import type { Range } from '../../shared/changes-api.ts';
import { ReinsError } from '../../shared/errors.ts';
import type { Projects } from '../projects/projects.ts';
import type { Session } from '../sessions/session.ts';
import { baseCheckpoint } from './base-branch.ts';
import type { Checkpoints } from './checkpoints.ts';
import { compare } from './compare.ts';

interface Scoped extends Range {
  note: string | null;
}

/** The two checkpoints that a scope compares. */
export async function rangeOf(
  { checkpoints, projects }: { checkpoints: Checkpoints; projects: Projects },
  session: Session,
  { scope, turn, quick }: { scope: ChangeScope; turn?: number | undefined; quick?: boolean },
): Promise<Scoped> {
  const folder = await checkpoints.reach(session);
  const { vault } = folder;
  const doubt = ({ unwatched, contested }: { unwatched: boolean; contested: unknown[] }) =>
    unwatched || contested.length > 0
      ? 'Changes that others made during this turn may be among these.'
      : null;
  if (turn !== undefined) {
    const span = checkpoints.turn(session, turn);
    if (span.endedAt !== null && span.end === null)
      throw new ReinsError('refused', `The end of turn ${turn} has no checkpoint. ${span.problem ?? ''}`);
    return { from: span.start, to: span.end ?? (await folder.now()).id, note: doubt(span) };
  }

  const now = await (quick ? folder.latest() : folder.now());
  const to = now.id;
  if (scope === 'base') {
    const worktree = projects.worktrees.around({ host: vault.machine.host, path: vault.root });
    const { checkpoint, note } = await baseCheckpoint(vault, now, worktree?.base.branch ?? null);
    return { from: checkpoint.id, to, note };
  }
  const turns = checkpoints.spansOf(session).filter(({ kind }) => kind === 'turn');
  const last = turns.at(-1);
  if (!last?.turn) return { from: to, to, note: 'The session has had no turn here yet.' };
  if (scope === 'turn') {
    const { start, end } = checkpoints.turn(session, last.turn);
    // What has happened to other files since is not this turn's.
    const changes = end === null || end === to ? undefined : await compare(vault, start, end);
    const from =
      changes && (await vault.compose(now, new Map(changes.map(({ key, before }) => [key, before]))));
    return { from: from?.id ?? start, to, note: doubt(last) };
  }

  const first = turns.find(({ start }) => start !== null) ?? last;
  const [start] = await vault.open([checkpoints.turn(session, first.turn ?? 1).start]);
  const note = first.turn === 1 ? null : `The first checkpoint here is that of turn ${first.turn}.`;
  if (scope === 'session') return { from: start.id, to, note };
  const kept = [...checkpoints.spans.reviewsOf(session.id)].flatMap(([key, { kept }]) =>
    kept ? [[key, kept.version] as const] : [],
  );
  return { from: (await vault.compose(start, new Map(kept))).id, to, note };
}

import { hash } from 'node:crypto';
import { MAX_FILE_MB, nameOfStep } from '../../shared/changes.ts';
import type { RewindFile, RewindPlan, RewindTarget } from '../../shared/changes-api.ts';
import { counted } from '../../shared/counted.ts';
import { ReinsError } from '../../shared/errors.ts';
import type { Session } from '../sessions/session.ts';
import type { Checkpoints } from './checkpoints.ts';
import { compareEach } from './compare.ts';
import type { Folder } from './folder.ts';
import { type Span, stepOf } from './spans.ts';
import { type Change, type Checkpoint, collisions, pathOf } from './versions.ts';

const HELD = {
  since: 'It was also changed outside this session’s turns.',
  during: 'You or another session were at work in this folder when it changed.',
  unwatched: 'Reins was not watching when it changed, so the change may not be the agent’s.',
  ignored: 'It was ignored then, so it may have been there already.',
  later: 'It has changed since.',
  leftOut: `It is or was unreadable or over ${MAX_FILE_MB} MB, so it has no checkpoint.`,
  obstructed: 'Something that would be lost is in its place.',
};

type Whole = Span & { start: string; end: string };
type Stretch = { pair: readonly [string, string]; own?: boolean; held?: string };

const isWhole = (span: Span): span is Whole => span.start !== null && span.end !== null;

/** Cuts the time from a turn on into stretches, each of which is the session's own, or someone else's, or in doubt. */
function stretchesFrom(start: string, spans: readonly Span[], now: Checkpoint): Stretch[] {
  const stretches: Stretch[] = [];
  let reached = start;
  for (const span of spans.filter(isWhole)) {
    stretches.push(
      { pair: [reached, span.start], held: HELD.since },
      { pair: [span.start, span.end], own: true, held: span.unwatched ? HELD.unwatched : undefined },
      ...span.contested.map((pair) => ({ pair, held: HELD.during })),
    );
    reached = span.end;
  }
  return [...stretches, { pair: [reached, now.id], held: HELD.since }];
}

/** Plans and carries out a return to before a turn, or to before an earlier return. */
export class Rewinds {
  readonly #checkpoints: Checkpoints;

  constructor(checkpoints: Checkpoints) {
    this.#checkpoints = checkpoints;
  }

  async plan(session: Session, target: RewindTarget): Promise<RewindPlan> {
    const folder = await this.#checkpoints.reach(session);
    return folder.withNow(async (now) => (await this.#plan(session, folder, now, target)).plan);
  }

  async apply(
    session: Session,
    target: RewindTarget,
    seen: string,
    chosen: readonly string[],
  ): Promise<number> {
    const checkpoints = this.#checkpoints;
    const folder = await checkpoints.reach(session);
    return folder.withNow(async (now) => {
      const { plan, changes } = await this.#plan(session, folder, now, target);
      if (plan.digest !== seen)
        throw new ReinsError(
          'refused',
          'Nothing was changed, because the files have changed since the preview.',
        );
      const wanted = new Set(
        plan.files.flatMap(({ key, held, blocked }) =>
          !held || (!blocked && chosen.includes(key)) ? key : [],
        ),
      );
      const versions = new Map(
        changes.flatMap(({ key, after }) => (wanted.has(key) ? [[key, after] as const] : [])),
      );
      const undone = checkpoints
        .spansOf(session)
        .find(({ id, kind }) => id === plan.step.id && kind !== 'turn');
      if (versions.size > 0) {
        const files = counted(versions.size, 'file');
        await checkpoints.putBack(
          session,
          now,
          versions,
          undone
            ? { kind: 'undo', turn: null, words: `${nameOfStep(plan.step)}, ${files}` }
            : { kind: 'rewind', turn: plan.step.turn, words: files },
        );
      }
      if (undone && wanted.size === plan.files.length) checkpoints.spans.save(undone, { undone: true });
      return versions.size;
    });
  }

  async #plan(session: Session, folder: Folder, now: Checkpoint, target: RewindTarget) {
    if (
      ['working', 'needs-you'].includes(session.activity) &&
      this.#checkpoints.lastTurn(session)?.endedAt === null
    )
      throw new ReinsError('refused', `${session.label} is in a turn. Wait for it to end, or interrupt it.`);
    const spans = this.#checkpoints.spansOf(session);
    const span =
      'turn' in target ? this.#checkpoints.turn(session, target.turn) : undoable(spans, target.undo);
    const covered = 'turn' in target ? spans.slice(spans.findIndex(({ id }) => id === span.id)) : [span];
    const stretches = stretchesFrom(span.start, covered, now);
    const [all = [], ...found] = await compareEach(folder.vault, [
      [now.id, span.start],
      ...stretches.map(({ pair }) => pair),
    ]);

    const own = new Set<string>();
    const held = new Map<string, string>();
    for (const [at, stretch] of stretches.entries())
      for (const { key } of found[at] ?? []) {
        if (stretch.own) own.add(key);
        if (stretch.held) held.set(key, 'turn' in target ? stretch.held : HELD.later);
      }
    const changes = all.filter(({ key }) => own.has(key));
    if (span.kind !== 'turn' && span.endedAt === null)
      for (const change of found.at(-1) ?? [])
        if (own.has(change.key) && (await isUnfinished(folder, change, changes))) held.delete(change.key);
    if ([...own, ...held.keys()].some((key) => /(^|\/)\.gitignore$/.test(key))) {
      const deleted = changes.flatMap(({ key, after }) => (after ? [] : key));
      for (const key of await folder.wereIgnored(span.start, deleted)) held.set(key, HELD.ignored);
    }
    const [then] = await folder.vault.open([span.start]);
    const leftOut = new Set([...then.notes.leftOut, ...now.notes.leftOut]);
    const made = changes.flatMap(({ key, before }) => (before ? [] : key));
    const obstructed = await folder.obstructed(made);
    const staying = all.flatMap(({ key, before }) =>
      before && (!own.has(key) || held.has(key) || leftOut.has(key)) ? key : [],
    );
    for (const key of collisions(made, staying)) held.set(key, HELD.obstructed);

    const files = changes.map((change): RewindFile => {
      const { key } = change;
      const block = leftOut.has(key) ? HELD.leftOut : obstructed.has(key) ? HELD.obstructed : undefined;
      return {
        key,
        path: pathOf(key),
        action: actionOf(change),
        held: block ?? held.get(key) ?? null,
        blocked: !!block,
      };
    });
    const notes = [
      ...covered.flatMap((each) =>
        isWhole(each) ? [] : `Turn ${each.turn} lacks a checkpoint, so its changes stay.`,
      ),
      ...(leftOut.size > 0
        ? [
            `No checkpoint holds ${[...leftOut].slice(0, 10).map(pathOf).join(', ')}${leftOut.size > 10 ? ' and others' : ''}.`,
          ]
        : []),
    ];
    const digest = hash('sha1', JSON.stringify([span.id, files, changes]));
    return { plan: { step: stepOf(span), files, notes, digest }, changes };
  }
}

/** Whether a file is as a write that was cut short leaves it: removed, or with only the start of its new content. */
async function isUnfinished(
  { vault }: Folder,
  { key, before: planned, after: found }: Change,
  changes: Change[],
): Promise<boolean> {
  if (!found || found.oid === planned?.oid || !changes.some((change) => change.key === key)) return true;
  if (!planned) return false;
  const [whole, part] = await Promise.all([vault.content(planned), vault.content(found)]);
  return whole.subarray(0, part.length).equals(part);
}

function actionOf({ before, after }: Change): RewindFile['action'] {
  return !before ? 'recreate' : after ? 'restore' : 'delete';
}

function undoable(spans: readonly Span[], id: string | null): Whole {
  const span = spans
    .filter(isWhole)
    .findLast(
      (each) => each.kind !== 'turn' && (id === null ? each.kind !== 'undo' && !each.undone : each.id === id),
    );
  if (span) return span;
  throw new ReinsError(
    'not-found',
    id === null ? 'There is no rewind or revert to undo.' : `There is no step "${id}" to undo.`,
  );
}

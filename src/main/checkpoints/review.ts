import { isUtf8 } from 'node:buffer';
import { MAX_EDITED_LENGTH } from '../../shared/changes.ts';
import type { ChangedFile, FileDiff, Range } from '../../shared/changes-api.ts';
import { ReinsError } from '../../shared/errors.ts';
import type { Session } from '../sessions/session.ts';
import type { Checkpoints } from './checkpoints.ts';
import { compare } from './compare.ts';
import type { Folder } from './folder.ts';
import { readSides, type Sides, withoutHunk } from './hunks.ts';
import type { Review } from './spans.ts';
import { type Change, type Checkpoint, isSame, pathOf, type Version } from './versions.ts';

const MAX_SHOWN_MB = 5;

const textOf = (content: Buffer) => content.toString(isUtf8(content) ? 'utf8' : 'latin1');
const modeWords = ({ mode }: NonNullable<Version>) => (mode === 'link' ? mode : mode.toString(8));

/** A text field has one kind of line end, so a file that mixes them would not come back as it was. */
function lineEndOf({ after, isBinary }: Sides): '\n' | '\r\n' | undefined {
  if (isBinary || after.length > MAX_EDITED_LENGTH || !isUtf8(after)) return undefined;
  if (!after.includes('\r')) return '\n';
  return /\r(?!\n)|(?<!\r)\n/.test(after.toString()) ? undefined : '\r\n';
}

function noteOn({ before, after }: Change): string | null {
  if (before && after && before.mode !== after.mode) return `${modeWords(before)} → ${modeWords(after)}`;
  return (after ?? before)?.mode === 'link' ? 'link' : null;
}

/** One session's look at the changes between two checkpoints, and what the user decides about them. */
export class Reviewing {
  readonly #checkpoints: Checkpoints;
  readonly #session: Session;
  readonly #folder: Folder;
  readonly #range: Range;

  constructor(checkpoints: Checkpoints, session: Session, folder: Folder, range: Range) {
    this.#checkpoints = checkpoints;
    this.#session = session;
    this.#folder = folder;
    this.#range = range;
  }

  async files(): Promise<ChangedFile[]> {
    const reviews = this.#reviews();
    return (await this.#changes()).map((change) => {
      const { key, oldKey, before, after, lines } = change;
      const { kept } = reviews.get(key) ?? {};
      return {
        ...{
          key,
          path: pathOf(key),
          oldPath: key === oldKey ? null : pathOf(oldKey),
          lines,
          note: noteOn(change),
        },
        status: key !== oldKey ? 'renamed' : !before ? 'added' : after ? 'modified' : 'deleted',
        kept: !!kept && isSame(kept.version, after),
      };
    });
  }

  async read(key: string): Promise<FileDiff> {
    const change = await this.#change(key);
    const sides = await readSides(this.#folder.vault, change);
    const { before, after, isBinary, hunks } = sides;
    if (isBinary || Math.max(before.length, after.length) > MAX_SHOWN_MB * 1e6) {
      const what = isBinary ? 'A binary file' : `Too large to show, at over ${MAX_SHOWN_MB} MB`;
      const unshown = `${what}: ${before.length} bytes before, and ${after.length} after.`;
      return { before: '', after: '', hunks: [], unshown, editable: false };
    }
    const kept = new Set(this.#reviews().get(key)?.hunks);
    return {
      ...{ before: textOf(before), after: textOf(after), unshown: null },
      hunks: hunks.map((hunk) => ({ ...hunk, kept: kept.has(hunk.id) })),
      editable: typeof change.after?.mode === 'number' && lineEndOf(sides) !== undefined,
    };
  }

  async keep(keys: readonly string[]): Promise<void> {
    const wanted = new Set(keys);
    this.#keepWhole(
      (await this.#changes()).filter(({ key }) => wanted.has(key)),
      this.#range.to,
    );
  }

  async keepHunk(key: string, id: string): Promise<void> {
    const change = await this.#change(key);
    const sides = await readSides(this.#folder.vault, change);
    const review = this.#reviews().get(key) ?? { kept: null, hunks: [] };
    const hunks = [...review.hunks, hunkIn(sides, id).id];
    if (sides.hunks.every((hunk) => hunks.includes(hunk.id))) this.#keepWhole([change], this.#range.to);
    else this.#checkpoints.spans.saveReviews(this.#session.id, [[key, { ...review, hunks }]]);
  }

  async revert(key: string, hunk: string | undefined): Promise<void> {
    const { vault } = this.#folder;
    const change = await this.#change(key);
    const { oldKey, before, after } = change;
    const [from] = await vault.open([this.#range.from]);
    if (from.notes.leftOut.includes(oldKey))
      throw new ReinsError(
        'refused',
        `No checkpoint holds what ${pathOf(oldKey)} was, so it cannot be reverted.`,
      );
    const putBack = (versions: [string, Version][]) =>
      this.#ifUnchanged(change, (now) =>
        this.#checkpoints.putBack(this.#session, now, new Map(versions), {
          kind: 'revert',
          turn: null,
          words: pathOf(key),
        }),
      );
    if (hunk === undefined || !before || !after || before.mode === 'link' || after.mode === 'link') {
      await putBack([
        [key, null],
        [oldKey, before],
      ]);
      return;
    }
    const sides = await readSides(vault, change);
    const version = { ...after, oid: await vault.store(withoutHunk(sides, hunkIn(sides, hunk).blocks)) };
    const { id } = await putBack([[key, version]]);
    const kept = this.#reviews().get(key)?.hunks ?? [];
    const others = sides.hunks.filter((each) => each.id !== hunk);
    if (others.length > 0 && others.every((each) => kept.includes(each.id)))
      this.#keepWhole([{ ...change, after: version }], id);
  }

  /** It is the user's own edit, so it is no span of the session's, and a rewind leaves it alone. */
  async save(key: string, text: string): Promise<void> {
    const { vault } = this.#folder;
    const change = await this.#change(key);
    const { after } = change;
    const lineEnd = lineEndOf(await readSides(vault, change));
    if (!after || after.mode === 'link' || !lineEnd)
      throw new ReinsError('refused', `${pathOf(key)} cannot be edited here.`);
    const version = { ...after, oid: await vault.store(Buffer.from(text.replace(/\r?\n/g, lineEnd))) };
    await this.#ifUnchanged(change, (now) => {
      const edit = this.#checkpoints.draft(this.#session, {
        kind: 'revert',
        turn: null,
        words: '',
        start: now.id,
      });
      return this.#folder.write(now, new Map([[key, version]]), ({ id }) =>
        this.#checkpoints.contest(edit, id),
      );
    });
    this.#checkpoints.spans.changed.emit(this.#session.id);
  }

  #ifUnchanged({ key, oldKey }: Change, work: (now: Checkpoint) => Promise<Checkpoint>): Promise<Checkpoint> {
    return this.#folder.withNow(async (now) => {
      const since = await compare(this.#folder.vault, this.#range.to, now.id);
      if (since.some((change) => change.key === key || change.key === oldKey))
        throw new ReinsError(
          'refused',
          `${pathOf(key)} has changed since it was shown, so it was left as it is.`,
        );
      return work(now);
    });
  }

  #keepWhole(changes: readonly Change[], checkpoint: string): void {
    const review = (version: Version): Review => ({ kept: { version, checkpoint }, hunks: [] });
    this.#checkpoints.spans.saveReviews(
      this.#session.id,
      changes.flatMap(({ key, oldKey, after }) => [
        [oldKey, review(null)] as const,
        [key, review(after)] as const,
      ]),
    );
  }

  #reviews(): Map<string, Review> {
    return this.#checkpoints.spans.reviewsOf(this.#session.id);
  }

  #changes(): Promise<Change[]> {
    return this.#folder.describe(this.#range.from, this.#range.to);
  }

  async #change(key: string): Promise<Change> {
    const change = (await this.#changes()).find((each) => each.key === key);
    if (change) return change;
    throw new ReinsError('not-found', `${pathOf(key)} is not among these changes.`);
  }
}

function hunkIn({ hunks }: Sides, id: string): Sides['hunks'][number] {
  const hunk = hunks.find((each) => each.id === id);
  if (hunk) return hunk;
  throw new ReinsError('not-found', 'That hunk is not among these changes.');
}

import { isAbsolute } from 'node:path';
import type { Finding } from '../../shared/checks.ts';
import type { OpenFinding } from '../../shared/checks-api.ts';
import type { Checker } from '../../shared/settings.ts';
import { readSides } from '../checkpoints/hunks.ts';
import type { Vault } from '../checkpoints/vault.ts';
import { type Change, pathOf } from '../checkpoints/versions.ts';
import { inCopy } from './copies.ts';
import type { Edits } from './edits.ts';
import { beyond, countByKey } from './introduced.ts';
import { filesFor, type Outcome, scan, takesFiles } from './scanner.ts';

export interface TurnState {
  edits: Edits;
  /** What this checker had found in the session at the scan before. */
  open: readonly OpenFinding[];
  /** How many findings of a kind the session had open as the turn began, and how many other sessions have. */
  carried: ReadonlyMap<string, number>;
  others: ReadonlyMap<string, number>;
}

/**
 * Finds what one turn has introduced. Where a finding could be older than the turn, the checker is also run on a
 * copy of the folder as it was at the turn's start.
 */
export class TurnScan {
  readonly start: string;
  readonly #vault: Vault;
  /** By checker: the files that it has seen as they were, and what it found. Null if it failed there. */
  readonly #earlier = new Map<string, { paths: Set<string>; findings: Finding[] | null }>();

  constructor(vault: Vault, start: string) {
    this.#vault = vault;
    this.start = start;
  }

  async run(checker: Checker, { edits, open, carried, others }: TurnState): Promise<Outcome> {
    const { byPath } = edits;
    const touched = filesFor(checker, [...byPath.keys()]);
    if (touched.length + open.length === 0) return { findings: [] };

    const { machine, root } = this.#vault;
    const files = touched.filter((path) => byPath.get(path)?.isFile);
    for (const path of new Set(open.flatMap(({ path }) => path ?? [])))
      if (!byPath.has(path) && !isAbsolute(path) && (await machine.resolve(`${root}/${path}`)))
        files.push(path);
    const now = await scan({ machine, cwd: root }, checker, files);
    if (!('findings' in now)) return now;

    const isNew = ({ path }: Finding) => path !== null && byPath.get(path)?.oldPath === null;
    const doubtful = now.findings.filter((finding) => !isNew(finding));
    const earlier = doubtful.length > 0 ? await this.#findEarlier(checker, doubtful, byPath) : [];

    const isOnChangedLine = this.#lineTest(edits);
    const openAt = new Set(open.map(({ path, line }) => `${line} ${path}`));
    const suspicion = async (finding: Finding) =>
      (await isOnChangedLine(finding)) ? 2 : Number(openAt.has(`${finding.line} ${finding.path}`));
    let suspects = now.findings;
    // With nothing to compare, the lines that the turn has written are the evidence.
    if (earlier === null) {
      suspects = [];
      for (const finding of now.findings)
        if (finding.path === null || isNew(finding) || (await suspicion(finding))) suspects.push(finding);
    }
    const before = countByKey(earlier ?? []);
    const excused = (key: string) =>
      Math.max((before.get(key) ?? 0) - (carried.get(key) ?? 0), others.get(key) ?? 0);
    return { findings: await beyond(suspects, excused, suspicion) };
  }

  async #findEarlier(
    checker: Checker,
    doubtful: Finding[],
    byPath: Edits['byPath'],
  ): Promise<Finding[] | null> {
    const oldPath = (path: string) => byPath.get(path)?.oldPath ?? path;
    // A finding about the whole run could come from any of the files.
    const named = doubtful.some(({ path }) => path === null)
      ? filesFor(checker, [...byPath.keys()]).filter((path) => byPath.get(path)?.oldPath)
      : [];
    const wanted = [
      ...named,
      ...doubtful.flatMap(({ path }) => (path === null || isAbsolute(path) ? [] : path)),
    ].map(oldPath);
    const name = JSON.stringify(checker);
    let known = this.#earlier.get(name);
    if (!known || (known.findings && takesFiles(checker) && wanted.some((path) => !known?.paths.has(path)))) {
      const paths = new Set([...(known?.paths ?? []), ...wanted]);
      const outcome = await inCopy(this.#vault, { checkpoint: this.start }, (copy) =>
        scan(copy, checker, [...paths]),
      );
      known = { paths, findings: 'findings' in outcome ? outcome.findings : null };
      this.#earlier.set(name, known);
    }
    const newPaths = new Map([...byPath].map(([path, { oldPath }]) => [oldPath, path]));
    return (
      known.findings?.map((each) => ({ ...each, path: newPaths.get(each.path ?? '') ?? each.path })) ?? null
    );
  }

  #lineTest({ byPath, exactly }: Edits): (finding: Finding) => Promise<boolean> {
    let changes: Map<string, Change> | undefined;
    const read = new Map<Change, ReturnType<typeof readSides>>();
    return async ({ path, line }) => {
      if (!byPath.has(path ?? '')) return false;
      changes ??= new Map((await exactly()).map((change) => [pathOf(change.key), change]));
      const change = changes.get(path ?? '');
      if (!change || line === null) return change !== undefined;
      const sides = read.get(change) ?? readSides(this.#vault, change);
      read.set(change, sides);
      return (await sides).hunks.some(({ blocks }) =>
        blocks.some(({ newStart, newEnd }) => line > newStart && line <= newEnd),
      );
    };
  }
}

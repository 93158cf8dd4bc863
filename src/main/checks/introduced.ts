import { hash } from 'node:crypto';
import { byPlace, type Finding } from '../../shared/checks.ts';
import type { OpenFinding } from '../../shared/checks-api.ts';

/** What a finding is known by as lines move. Messages name lines and times too, so numbers are left out. */
function keyOf({ checker, rule, path, message }: Finding): string {
  return [checker, rule, path, message.replace(/\d+(\.\d+)?/g, '0')].join('\0');
}

export function countByKey(findings: readonly Finding[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of findings.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/**
 * Those of `now` that are beyond the `excused` number of their kind. Where only some of a kind are, it gives those
 * that `suspicion` ranks highest.
 */
export async function beyond(
  now: readonly Finding[],
  excused: (key: string) => number,
  suspicion: (finding: Finding) => Promise<number>,
): Promise<Finding[]> {
  const found: Finding[][] = [];
  for (const [key, group] of Map.groupBy(now, keyOf)) {
    const count = group.length - Math.max(0, excused(key));
    if (count === group.length) found.push(group);
    else if (count > 0) {
      const ranked: [number, Finding][] = [];
      for (const finding of group) ranked.push([await suspicion(finding), finding]);
      ranked.sort(([a], [b]) => b - a);
      found.push(ranked.slice(0, count).map(([, finding]) => finding));
    }
  }
  return found.flat();
}

/** Gives the findings of one checker their ids, and what is known of them from the scan before. */
export function follow(before: readonly OpenFinding[], now: readonly Finding[], at: number): OpenFinding[] {
  const known = new Map(before.map((finding) => [finding.id, finding]));
  const seen = new Map<string, number>();
  return now.toSorted(byPlace).map((finding) => {
    const key = keyOf(finding);
    // A command that fails in another way has not been fixed.
    const kind = finding.path === null && finding.rule === null ? finding.checker : key;
    const ordinal = seen.get(kind) ?? 0;
    seen.set(kind, ordinal + 1);
    const id = hash('sha1', `${ordinal} ${kind}`).slice(0, 12);
    const earlier = known.get(id);
    const told = earlier?.told === true && (kind === key || keyOf(earlier) === key);
    return { ...finding, id, caughtAt: earlier?.caughtAt ?? at, told };
  });
}

import type { SessionLimit } from '../../shared/model.ts';
import type { LimitRecord } from '../store/records.ts';

/** CLIs leave the seconds out of a reset time. */
const ROUNDING_MS = 60_000;

/** A limit that names no time is not waited for. */
export function isOver({ resetsAt }: LimitRecord, now: number): boolean {
  return resetsAt === null || (resetsAt !== undefined && now >= resetsAt + ROUNDING_MS);
}

export function viewLimit({ resetsAt = null, byCli, planned }: LimitRecord): SessionLimit {
  return { resetsAt, continuation: byCli ? 'cli' : planned ? 'reins' : null };
}

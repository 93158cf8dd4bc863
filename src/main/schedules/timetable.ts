import type { Run, Schedule } from '../../shared/schedules-api.ts';
import { runningOf } from './table.ts';
import { nextTime } from './times.ts';

const MAX_RUNS_KEPT = 50;
/** A run that starts later than this was missed. */
const LATE_MS = 60_000;
const OVERLAP = 'The run before it was still going.';

/** Adds a run, or its omission if there is an `obstacle`. Omissions in a row for one reason are kept once. */
export function withRun(schedule: Schedule, dueAt: number, now: number, obstacle?: string): Run[] {
  const why = runningOf(schedule) ? OVERLAP : obstacle;
  const late = now - dueAt > LATE_MS ? 'It started late, in place of every run that was missed.' : null;
  const run: Run = {
    ...{ dueAt, startedAt: now, sessionId: null, note: why ?? late },
    ...(why ? { outcome: 'skipped', endedAt: now } : { outcome: 'running', endedAt: null }),
  };
  const [last] = schedule.runs;
  const earlier = schedule.runs.slice(last?.outcome === 'skipped' && last.note === why ? 1 : 0);
  return [run, ...earlier].slice(0, MAX_RUNS_KEPT);
}

/**
 * What becomes of a schedule whose time has come. However many runs were missed, one is made. The next time is
 * stored with it and only ever grows, so neither a crash nor a clock that is set back repeats a run.
 */
export function advance(
  schedule: Schedule,
  now: number,
  obstacle?: string,
): Pick<Schedule, 'nextAt' | 'runs'> | undefined {
  const { nextAt, plan } = schedule;
  if (nextAt === null || now < nextAt) return undefined;
  return { nextAt: nextTime(plan, now), runs: withRun(schedule, nextAt, now, obstacle) };
}

import { Cron } from 'croner';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import type { CronPlan, LoopPlan } from '../../shared/schedules-api.ts';

export type Times = Pick<LoopPlan, 'kind' | 'seconds'> | Pick<CronPlan, 'kind' | 'cron' | 'timeZone'>;

/** The first time after `after` at which a run is due, if there is one. */
export function nextTime(times: Times, after: number): number | null {
  if (times.kind === 'loop') return after + times.seconds * 1000;
  try {
    return (
      new Cron(times.cron, { timezone: times.timeZone, mode: '5-part' })
        .nextRun(new Date(after))
        ?.getTime() ?? null
    );
  } catch (error) {
    const why = messageOf(error).replace(/^Cron\w*: /, '');
    throw new ReinsError(
      'invalid',
      `"${times.cron}" is not a cron expression such as "30 9 * * mon-fri": ${why}`,
    );
  }
}

/** Checks the name of a time zone. Without one, it gives this machine's. */
export function timeZoneNamed(timeZone: string | undefined): string {
  try {
    const proper = new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
    return timeZone ?? proper;
  } catch {
    throw new ReinsError('invalid', `"${timeZone}" is not a time zone such as Europe/Paris.`);
  }
}

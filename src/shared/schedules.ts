import { ReinsError } from './errors.ts';
import type { Schedule } from './schedules-api.ts';

const UNITS = { d: 86_400, h: 3600, m: 60, s: 1 } as const;

/** Gives seconds. */
export function parseInterval(text: string): number {
  if (!/^(\s*\d+(\.\d+)?\s*[dhms])+\s*$/.test(text))
    throw new ReinsError('invalid', `"${text}" is not an interval such as 90s, 10m or 1h30m.`);
  const parts = [...text.matchAll(/([\d.]+)\s*([dhms])/g)];
  return parts.reduce((sum, [, count, unit]) => sum + Number(count) * UNITS[unit as keyof typeof UNITS], 0);
}

export function formatInterval(seconds: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, size]) => seconds % size === 0) ?? ['s', 1];
  return `${seconds / size}${unit}`;
}

export function describeTimes({ plan }: Schedule): string {
  return plan.kind === 'loop' ? `every ${formatInterval(plan.seconds)}` : `${plan.cron} (${plan.timeZone})`;
}

import { type Machine, runScript } from '../machines/machine.ts';

const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;
/** A time that passed this shortly before the refusal is today's, and not tomorrow's. */
const JUST_PASSED_MS = 5 * MINUTE_MS;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const DATE = `(?<month>${MONTHS.join('|')}) (?<day>\\d\\d?)(?:st|nd|rd|th)?,?(?: (?<year>\\d{4}),?)?(?: at)? `;
const CLOCK = '(?<hour>1[0-2]|[1-9])(?::(?<minute>[0-5]\\d))? ?(?<half>[ap])m';
const TIME = new RegExp(`^(?:${DATE})?${CLOCK}(?: \\((?<zone>[^)]+)\\))?`, 'i');

/** What the zone's clocks show at a moment, as if that were a time in UTC. It throws for an unknown zone. */
function wallClock(timeZone: string, moment: number): number {
  return Date.parse(`${new Date(moment).toLocaleString('sv', { timeZone }).replace(' ', 'T')}Z`);
}

/**
 * The moment that a CLI meant by words such as "3am (Europe/Paris)" or "Jan 8th, 2027 1:52 AM", when it wrote
 * them at `writtenAt`. `ownZone` is asked only if they name no zone.
 */
export async function readResetTime(
  words: string,
  writtenAt: number,
  ownZone: () => Promise<string>,
): Promise<number | null> {
  const { month, day, year, hour, minute, half, zone: named } = TIME.exec(words)?.groups ?? {};
  if (hour === undefined) return null;
  const zone = named ?? (await ownZone());
  if (!isZone(zone)) return null;

  const today = new Date(wallClock(zone, writtenAt));
  const hours = (Number(hour) % 12) + (half?.toLowerCase() === 'p' ? 12 : 0);
  const on = (y: number, m: number, d: number) => Date.UTC(y, m, d, hours, Number(minute ?? 0));
  const walls = [-1, 0, 1].map((step) =>
    month === undefined
      ? on(today.getUTCFullYear(), today.getUTCMonth(), today.getUTCDate() + step)
      : on(Number(year ?? today.getUTCFullYear() + step), MONTHS.indexOf(month.toLowerCase()), Number(day)),
  );
  // Around a change of the clocks, the offset is either that of the day before or that of the day after.
  const moments = walls.flatMap((wall) =>
    [wall - DAY_MS, wall + DAY_MS]
      .map((near) => wall - (wallClock(zone, near) - near))
      .filter((moment) => wallClock(zone, moment) === wall && moment >= writtenAt - JUST_PASSED_MS),
  );
  return moments.length > 0 ? Math.min(...moments) : null;
}

/** The zone of a machine's programs: by name if it has one, since an offset misses a change of the clocks. */
export async function zoneOf(machine: Machine): Promise<string> {
  await machine.login.settled();
  const script = 'date +%z; printenv TZ || readlink /etc/localtime || true';
  const output = await runScript(machine, script, [], { env: machine.login.env });
  const [offset = '', path = ''] = output.toString().split('\n');
  const name = path.replace(/^:|^.*zoneinfo\//, '');
  return isZone(name) ? name : offset;
}

function isZone(name: string): boolean {
  try {
    wallClock(name, 0);
    return true;
  } catch {
    return false;
  }
}

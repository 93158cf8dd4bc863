const UNITS = [
  ['d', 24 * 60 * 60 * 1000],
  ['h', 60 * 60 * 1000],
  ['min', 60 * 1000],
] as const;

/** Such as "40 s ago" or "3 h ago". */
export function ago(time: number, now = Date.now()): string {
  const elapsed = Math.max(0, now - time);
  const [unit, size] = UNITS.find(([, size]) => elapsed >= size) ?? ['s', 1000];
  return `${Math.floor(elapsed / size)} ${unit} ago`;
}

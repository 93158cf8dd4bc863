import { hash } from 'node:crypto';

/** Choices that are the same for the same seed. */
export function seeded(seed) {
  let drawn = 0;
  const below = (limit) => hash('sha1', `${seed} ${drawn++}`, 'buffer').readUInt32BE() % limit;
  const shuffled = (items) =>
    items
      .map((item) => [below(1e9), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  return { below, shuffled, pick: (items) => items[below(items.length)] };
}

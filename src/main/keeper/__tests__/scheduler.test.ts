import { expect, test } from 'vitest';
import { Scheduler } from '../scheduler.ts';

test('the focused terminal gets every other slice, and the rest take turns', async () => {
  const scheduler = new Scheduler();
  let order = '';
  for (const [name, slices] of Object.entries({ a: 2, b: 2, F: 3, c: 1 })) {
    let left = slices;
    scheduler.add({
      focused: name === 'F',
      runSlice() {
        order += name;
        return --left > 0;
      },
    });
  }
  await expect.poll(() => order).toBe('FaFbFcab');
});

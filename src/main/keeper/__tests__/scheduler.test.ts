import { expect, onTestFinished, test, vi } from 'vitest';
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

test('chores run one after another, and each only once however often it is added', async () => {
  const scheduler = new Scheduler();
  let order = '';
  const chore = (name) => () => {
    order += name;
    return !order.endsWith(name.repeat(3));
  };
  const [a, b] = ['a', 'b'].map(chore);
  for (const step of [a, b, a]) scheduler.addChore(step);
  await expect.poll(() => order).toBe('aaabbb');
});

test('while the user types, only the focused terminal goes on without a wait', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const scheduler = new Scheduler();
  const slices = { focused: 0, hidden: 0 };
  scheduler.typed();
  for (const name of Object.keys(slices))
    scheduler.add({ focused: name === 'focused', runSlice: () => ++slices[name] < 1000 });
  vi.advanceTimersByTime(10);
  expect(slices).toEqual({ focused: 1000, hidden: expect.toSatisfy((count) => count > 1 && count < 10) });
  vi.advanceTimersByTime(600);
  expect(slices.hidden).toBe(1000);
});

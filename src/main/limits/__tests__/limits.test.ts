import { expect, onTestFinished, test, vi } from 'vitest';
import { Signal } from '../../system/signal.ts';
import { Limits } from '../limits.ts';

const HOUR_MS = 3_600_000;

/** Gives the function that enqueues prompts, for a session limited now until `wait` from now. */
function limitedFor(wait) {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const limit = { text: 'Limited', at: Date.now(), resetsAt: Date.now() + wait };
  const view = { state: 'limited', queued: 0 };
  const session = { isLive: true, record: { launch: { limit } }, view, change: (edit) => edit() };
  const inputs = { enqueue: vi.fn(), beforeTyping() {} };
  new Limits({
    inbox: { post: () => ({ id: 'item' }), openOf: () => [], withKey() {} },
    inputs,
    sessions: { all: () => [session], has: () => true, changed: new Signal(), touched: new Signal() },
    settings: { value: { continueAfterLimit: true }, changed: new Signal() },
  });
  return inputs.enqueue;
}

test('a reset that passes while the machine sleeps is acted on once, soon after it wakes', () => {
  const enqueue = limitedFor(2 * HOUR_MS);
  vi.advanceTimersByTime(60_000);
  expect(enqueue).not.toHaveBeenCalled();
  vi.setSystemTime(Date.now() + 3 * HOUR_MS);
  vi.advanceTimersByTime(60_000);
  expect(enqueue).toHaveBeenCalledOnce();
});

test('a refusal that names a time already past is not tried again', () => {
  const enqueue = limitedFor(-120_000);
  vi.advanceTimersByTime(600_000);
  expect(enqueue).not.toHaveBeenCalled();
});

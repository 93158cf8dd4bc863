import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { hostApi } from '../integration/fake-agent/control.ts';
import { ROOT } from '../support/paths.ts';
import { until } from '../support/until.ts';
import { test } from '../support/vitest.ts';
import { converse, requestsFor } from './agents.ts';

/** Three prompts, each committed, marked, written and settled, with a step before and after each of those. */
const LEAST_STEPS = 3 * 4 * 2;

test('with the host killed at each step of three sends, a prompt arrives once or is shown as unconfirmed', {
  timeout: 400_000,
}, async ({ world }) => {
  const { reins } = world;
  world.env.NODE_OPTIONS = `--require ${JSON.stringify(join(ROOT, 'test/support/crash-at-step.cjs'))}`;
  world.env.CRASH_STEP_FILE = join(world.home, 'step');
  const id = await converse(world, 'claude', 'amber');
  const sent = [];
  const unconfirmed = new Set();

  /** Does what a user would with a prompt that was left in the input box. */
  async function dropUnconfirmed(api) {
    for (const item of (await api.call('inbox.list', { view: 'waiting' })).items) {
      unconfirmed.add(item.content.prompt);
      await api.call('terminal.attach', { id, view: 1 });
      await api.call('terminal.input', { view: 1, data: '\x15' });
      await api.call('inbox.answer', { id: item.id, answer: { action: 'drop' } });
    }
  }

  let step = 0;
  for (let died = true; died;) {
    const { pid } = await reins.status();
    const file = world.write('step', String(++step));
    process.kill(pid, 'SIGUSR2');
    await until('the host to take the step', () => !existsSync(file));

    // With a key, the command itself tries again on the next host.
    const batch = ['a', 'b', 'c'].map((letter) => `step ${step}${letter}.`);
    const results = await Promise.all(batch.map((text) => reins.attempt('send', id, text, '--key', text)));
    for (const { stderr } of results) expect(stderr).toMatch(/^$|Queued|Unconfirmed/);
    await until('the queue to empty', async () => {
      const api = await reins.status().then(() => hostApi(world));
      await dropUnconfirmed(api).catch(() => {});
      const { state, queued } = await reins.session(id);
      return state === 'idle' && queued === 0;
    });
    died = (await reins.status()).pid !== pid;
    sent.push(...batch);
  }

  expect(step).toBeGreaterThan(LEAST_STEPS);
  const wrong = sent.filter((text) => {
    const arrivals = requestsFor(world, text).length;
    return arrivals > 1 || (arrivals === 0 && !unconfirmed.has(text));
  });
  expect(wrong).toEqual([]);
  // Evidence settles all of them, unless a hook is very late.
  expect(unconfirmed.size).toBeLessThanOrEqual(3);
});

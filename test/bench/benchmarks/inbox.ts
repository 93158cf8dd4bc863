import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { postItems } from '../../support/inbox.ts';
import { percentile, repeat } from '../rig/measure.ts';
import { timeUntil } from '../rig/painted.ts';
import { hostOf, windowlessHost } from '../rig/run.ts';
import { openApp } from '../rig/window.ts';

const SESSIONS = 100;
const WAITS = 30;
const ITEMS = 10_000;
const OPENINGS = 10;
const SETTLE_MS = 1500;
const LIMIT_MS = 100;

export const board = {
  name: 'board',
  about: "from a program's status report until its card is painted, with 100 sessions",
  async run({ newWorld, report }) {
    const world = await newWorld();
    const window = await openApp(world);
    const host = await hostOf(world);
    await Promise.all(Array.from({ length: SESSIONS }, () => host.shell()));
    const { sessions } = await host.rpc.call('state.get', {});
    await timeUntil(window, '.board-card', window.shortcut('P'));
    await sleep(SETTLE_MS);

    const change = (state, shows) => (index) => {
      const { id, pid } = sessions[index];
      const print = () => appendFileSync(`/proc/${pid}/fd/1`, `\x1b]7501;state=${state}\x07`);
      return timeUntil(window, shows(`[data-session-id="${id}"]`), print);
    };
    const times = [
      ...(await repeat(
        WAITS,
        80,
        change('blocked', (card) => `.board ${card} .item-card`),
      )),
      ...(await repeat(
        WAITS,
        80,
        change('working', (card) => `[aria-label="Working"] ${card}`),
      )),
    ];
    report('Event → board, 100 sessions, p50', { value: percentile(times, 0.5) });
    report('Event → board, 100 sessions, p95', { value: percentile(times, 0.95), limit: LIMIT_MS });
  },
};

export const inbox = {
  name: 'inbox',
  about: 'from the shortcut until the rows and first card of 10,000 unread reports are painted',
  async run({ newWorld, report }) {
    const world = await newWorld();
    const id = await (await windowlessHost(world)).shell();
    await world.reins('quit');
    const markdown = 'The **tests** pass, and `src/some/module.ts` has changed.\n\n'.repeat(30);
    const reports = Array.from({ length: ITEMS }, (_, index) => ({
      kind: 'report',
      title: `Report ${index}`,
      markdown,
    }));
    postItems(world, id, reports);
    const window = await openApp(world);
    await sleep(SETTLE_MS);

    const [first, ...later] = await repeat(OPENINGS, 200, async () => {
      const ms = await timeUntil(window, '.inbox:has(.inbox-row) .item-card', window.shortcut('L'));
      await sleep(200);
      await window.shortcut('L')();
      return ms;
    });
    report('Open an inbox of 10,000 items, first time', { value: first, limit: LIMIT_MS });
    report('Open an inbox of 10,000 items, again', { value: percentile(later, 0.5), limit: LIMIT_MS });
  },
};

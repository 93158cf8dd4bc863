import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { isDisconnection, ReinsError } from '../../shared/errors.ts';
import { listItems } from '../../shared/inbox.ts';
import type { HostClient } from '../system/host-client.ts';
import { anyHost, runningHost } from './host.ts';
import { printEvent } from './output.ts';

/** How long the next host gets to come up. None is started, since the user may have meant Reins to quit. */
const RETURN_LIMIT_MS = 10_000;
const RETRY_MS = 100;

export function addEventsCommand(program: Command): void {
  program
    .command('events')
    .description('print sessions and inbox items as JSON lines, now and whenever they change')
    .action(async () => {
      for (let host = await anyHost(); ; host = await nextHost()) {
        await follow(host).catch((error) => {
          if (!isDisconnection(error)) throw error;
        });
        printEvent('disconnected');
      }
    });
}

/** Resolves once the host has gone. */
async function follow({ rpc, socket }: HostClient): Promise<void> {
  const closed = new Promise((resolve) => socket.on('close', resolve));
  // Events can overtake the answers, and are held back so that a session's last line is its latest.
  let held: [string, object][] | undefined = [];
  const relay = (type: string, data: object) => (held ? held.push([type, data]) : printEvent(type, data));
  rpc.on('session', (session) => relay('session', { session }));
  rpc.on('sessionRemoved', ({ id }) => relay('session-removed', { id }));
  rpc.on('inboxItem', (item) => relay('item', { item }));
  rpc.on('inboxStale', ({ replaced }) => replaced && relay('item-removed', { id: replaced }));
  const { sessions } = await rpc.call('state.watch', {});
  printEvent('snapshot', { sessions, items: await listItems(rpc, 'open') });
  for (const event of held) printEvent(...event);
  held = undefined;
  await closed;
}

async function nextHost(): Promise<HostClient> {
  for (const deadline = performance.now() + RETURN_LIMIT_MS; performance.now() < deadline;) {
    const host = await runningHost();
    if (host) return host;
    await sleep(RETRY_MS);
  }
  throw new ReinsError(
    'disconnected',
    `Reins has quit, and did not start again within ${RETURN_LIMIT_MS / 1000} s.`,
  );
}

import { Inbox } from '../../src/main/inbox/inbox.ts';
import { Store } from '../../src/main/store/store.ts';
import { locateDataFolder } from '../../src/main/system/data-folder.ts';
import { until } from './until.ts';

/** Posts items as a feature would. No host may be running. */
export function postItems(world, sessionId, contents) {
  const store = new Store(locateDataFolder(world.env));
  const inbox = new Inbox(store);
  const items = contents.map((content) => inbox.post(sessionId, content));
  store.close();
  return items;
}

/** Waits until the inbox holds `count` open approvals, and gives them, oldest first. */
export const openApprovals = ({ reins }, count = 1) =>
  until(`${count} open approvals`, async () => {
    const items = await reins.inbox();
    const approvals = items.filter(({ content }) => content.kind === 'approval');
    return approvals.length === count && approvals;
  });

export const reports = async ({ reins }) =>
  (await reins.inbox()).flatMap(({ content }) => (content.kind === 'report' ? content : []));

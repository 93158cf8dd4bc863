import { describeCounts } from '../../shared/inbox.ts';
import { CommandLabel } from '../commands/command-button.tsx';
import { runCommand } from '../commands/run.ts';
import { useHost } from '../host/host-store.ts';

export function InboxButton() {
  const waiting = useHost((host) => host.inbox.waiting);
  const news = useHost((host) => host.inbox.news);
  return (
    <button
      type="button"
      className="sidebar-action"
      title={describeCounts(waiting, news)}
      onClick={() => runCommand('inbox')}
    >
      <CommandLabel id="inbox" label={waiting + news > 0 ? `Inbox (${waiting + news})` : 'Inbox'} />
    </button>
  );
}

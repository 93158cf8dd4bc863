import { describeCounts } from '../../shared/inbox.ts';
import { runCommand } from '../commands/run.ts';
import { useShortcut, withShortcut } from '../commands/shortcuts.ts';
import { useHost, waitingSessions } from '../host/host-store.ts';
import { StateIcon } from '../sessions/state-icon.tsx';

export function WaitingButton() {
  const count = useHost((host) => waitingSessions(host).length);
  const shortcut = useShortcut('waiting');
  if (count === 0) return null;
  const label = describeCounts(count, 0);
  return (
    <button
      type="button"
      className="badge waiting-button"
      data-tone="warning"
      aria-label={label}
      title={withShortcut('Go to the session that has waited longest', shortcut)}
      onClick={() => runCommand('waiting')}
    >
      <StateIcon state="needs-you" />
      {label}
    </button>
  );
}

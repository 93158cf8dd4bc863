import type { Session } from '../../shared/model.ts';
import { ConnectButton } from './link-status.tsx';
import { useRemote } from './remotes.ts';

/** Over the terminal and not beside it, so that a brief drop resizes nothing. */
export function DisconnectedBar({ session }: { session: Session }) {
  const remote = useRemote(session.host);
  return (
    <div className="disconnected-bar">
      <p role="status">{session.detail ?? 'Disconnected.'}</p>
      {remote && <ConnectButton remote={remote} />}
    </div>
  );
}

import { Server, ServerOff } from 'lucide-react';
import type { RemoteHost } from '../../shared/remote-api.ts';
import { connect, useRemote } from './remotes.ts';
import './hosts.css';

const STATUS_LABELS: Record<RemoteHost['status'], string> = {
  idle: 'Not connected',
  connecting: 'Connecting…',
  connected: 'Connected',
  reconnecting: 'Reconnecting…',
  failed: 'Not connected',
};

function describe({ status, question, message, problem }: RemoteHost) {
  if (question) return { label: 'Sign-in needed', tone: 'warning', action: 'Sign in', cause: null };
  const cause = status === 'connected' ? problem : message;
  const action = {
    idle: 'Connect',
    connecting: null,
    connected: problem && 'Check again',
    reconnecting: 'Retry',
    failed: 'Retry',
  }[status];
  const tone = status === 'reconnecting' ? 'warning' : cause ? 'danger' : undefined;
  return { label: STATUS_LABELS[status], tone, action, cause };
}

export function ConnectButton({ remote }: { remote: RemoteHost }) {
  const { action } = describe(remote);
  if (!action) return null;
  return (
    <button type="button" className="button" onClick={() => connect(remote.name)}>
      {action}
    </button>
  );
}

/** A host's name and connection, with what is wrong and a way to try again. `quiet` hides it while all is well. */
export function LinkStatus({ host, quiet }: { host: string | null; quiet?: boolean }) {
  const remote = useRemote(host);
  if (!remote) return null;
  const { label, tone, cause } = describe(remote);
  const isUp = remote.status === 'connected';
  if (quiet && isUp && !cause) return null;
  return (
    <div className="link-status" role="status" data-tone={tone} data-status={remote.status}>
      {isUp ? <Server aria-hidden /> : <ServerOff aria-hidden />}
      <span className="truncate" title={`${remote.name}: ${label}`}>
        <strong>{remote.name}</strong> · {label}
      </span>
      <ConnectButton remote={remote} />
      {cause && <p className="note">{cause}</p>}
    </div>
  );
}

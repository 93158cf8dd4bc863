import { KeyRound, type LucideIcon, TriangleAlert, Unplug } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { messageOf } from '../../shared/errors.ts';
import type { ConnectionStatus } from '../host/connection.ts';

function Notice({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children: ReactNode }) {
  return (
    <div className="notice" role="alert">
      <Icon aria-hidden />
      <h1>{title}</h1>
      {children}
    </div>
  );
}

export function ConnectionNotice({ status }: { status: ConnectionStatus }) {
  if (status === 'open' || status === 'connecting') return null;
  if (status === 'lost') {
    return (
      <Notice icon={Unplug} title="Reconnecting to Reins…">
        <p>
          Agents do not stop when a connection drops. If Reins has quit, run <code>reins serve</code> and open
          the address that it prints.
        </p>
      </Notice>
    );
  }
  return (
    <Notice
      icon={KeyRound}
      title={status === 'no-token' ? 'This address has no token' : 'This token is not valid'}
    >
      <p>
        Open the whole address from the app's Settings, or from <code>reins serve</code>. Its token changes
        each time Reins starts, and when access is revoked.
      </p>
    </Notice>
  );
}

export function FailureNotice({ message }: { message: string }) {
  return (
    <Notice icon={TriangleAlert} title="The window ran into a problem">
      <p>Your sessions do not depend on it, and reloading leaves them running.</p>
      <p className="code-line">
        <code>{message}</code>
      </p>
      <button type="button" className="button" data-kind="primary" onClick={() => location.reload()}>
        Reload
      </button>
    </Notice>
  );
}

export class ErrorBoundary extends Component<{ children: ReactNode }, { message: string | null }> {
  override state: { message: string | null } = { message: null };

  static getDerivedStateFromError(error: unknown) {
    return { message: messageOf(error) };
  }

  override render() {
    return this.state.message === null ? this.props.children : <FailureNotice message={this.state.message} />;
  }
}

import { Check, RefreshCw } from 'lucide-react';
import { useTransition } from 'react';
import type { Harness } from '../../shared/model.ts';
import { api } from '../host/connection.ts';
import { useHost } from '../host/host-store.ts';
import { CopyButton } from '../ui/copy-button.tsx';
import { showError } from '../ui/toasts.tsx';
import { HarnessIcon } from './harness-icon.tsx';

/** A harness's name, with its version or with what is wrong and how to install it. */
export function HarnessStatus({ harness }: { harness: Harness }) {
  return (
    <div className="harness-status">
      <HarnessHeadline harness={harness} />
      <HarnessProblem harness={harness} />
    </div>
  );
}

export function HarnessHeadline({ harness }: { harness: Harness }) {
  return (
    <>
      <HarnessIcon harness={harness} />
      <strong>{harness.label}</strong>
      <span className="harness-verdict">
        {harness.unverified && (
          <span className="badge" title="Not run against the real program">
            Untested
          </span>
        )}
        {harness.enabled ? <Verdict harness={harness} /> : 'Turned off'}
      </span>
    </>
  );
}

export function HarnessProblem({
  harness: { availability, discoveryProblem, enabled, label },
}: {
  harness: Harness;
}) {
  const problem = 'message' in availability ? availability : undefined;
  if (!enabled || !(problem ?? discoveryProblem)) return null;
  return (
    <div className="harness-problem">
      <p>{problem?.message ?? `${discoveryProblem} You can still type a name.`}</p>
      {problem?.installHint && (
        <p className="code-line">
          <code>{problem.installHint}</code>
          <CopyButton text={problem.installHint} label={`Copy how to install ${label}`} />
        </p>
      )}
    </div>
  );
}

function Verdict({ harness: { availability } }: { harness: Harness }) {
  if (availability.status !== 'ready') {
    return { checking: 'Checking…', missing: 'Not found', broken: 'Not working' }[availability.status];
  }
  return (
    <>
      <span className="truncate" title={availability.path}>
        {availability.version ?? 'Ready'}
      </span>
      <Check aria-hidden />
    </>
  );
}

export function RecheckButton({ host }: { host?: string | null }) {
  const [busy, start] = useTransition();
  const recheck = () => start(() => api.call('harnesses.refresh', { host }).then(() => {}, showError));
  return (
    <button type="button" className="button" data-kind="quiet" disabled={busy} onClick={recheck}>
      <RefreshCw aria-hidden />
      {busy ? 'Checking…' : 'Check again'}
    </button>
  );
}

export function EnvironmentNote() {
  const environment = useHost((host) => host.environment);
  if (environment.status === 'ready') return null;
  return (
    <p className="note" role="status" data-tone={environment.status === 'failed' ? 'warning' : undefined}>
      {environment.status === 'failed'
        ? environment.message
        : 'Waiting for your login shell, to find your CLIs…'}
    </p>
  );
}

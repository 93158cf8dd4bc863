import { History, TriangleAlert, X } from 'lucide-react';
import { useState } from 'react';
import { runCommand } from '../commands/run.ts';
import { interruptedSessions, useHost } from '../host/host-store.ts';
import { CopyButton } from '../ui/copy-button.tsx';

export function BrokenSettingsBanner() {
  const { path, error } = useHost((host) => host.settingsFile);
  if (!error) return null;
  return (
    <div className="banner" data-tone="danger" role="alert">
      <TriangleAlert aria-hidden />
      <p className="grow">
        <strong>Nothing can be launched until the settings file is fixed.</strong> {error}
      </p>
      <CopyButton text={path} label="Copy the settings file’s path" />
    </div>
  );
}

export function DamageBanner() {
  const damage = useHost((host) => host.damage);
  const [isDismissed, setDismissed] = useState(false);
  if (!damage || isDismissed) return null;
  return (
    <div className="banner" data-tone="danger" role="alert">
      <TriangleAlert aria-hidden />
      <p className="grow">{damage}</p>
      <NotNow onClick={() => setDismissed(true)} />
    </div>
  );
}

function NotNow({ onClick }: { onClick(): void }) {
  return (
    <button type="button" className="icon-button" aria-label="Not now" title="Not now" onClick={onClick}>
      <X aria-hidden />
    </button>
  );
}

export function InterruptedBanner() {
  const count = useHost((host) => interruptedSessions(host).length);
  const latest = useHost((host) => Math.max(0, ...interruptedSessions(host).map(({ since }) => since)));
  const [dismissedUpTo, dismiss] = useState(0);
  if (latest <= dismissedUpTo) return null;
  return (
    <div className="banner" role="status">
      <History aria-hidden />
      <p className="grow">
        <strong>{count === 1 ? '1 session was' : `${count} sessions were`} interrupted.</strong>
      </p>
      <button type="button" className="button" data-kind="primary" onClick={() => runCommand('resume-all')}>
        Resume all
      </button>
      <NotNow onClick={() => dismiss(latest)} />
    </div>
  );
}

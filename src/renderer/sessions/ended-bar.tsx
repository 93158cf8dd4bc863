import type { Session, SessionEnd } from '../../shared/model.ts';
import { useShortcut } from '../commands/shortcuts.ts';
import { harnessOf, useHost } from '../host/host-store.ts';
import { showError } from '../ui/toasts.tsx';
import { removeSession, resumeSession, useResuming } from './actions.ts';

export function EndedBar({ session, end }: { session: Session; end: SessionEnd }) {
  const resumable = useHost((host) => harnessOf(host, session)?.capabilities.includes('resume'));
  const busy = useResuming((resuming) => resuming.ids.includes(session.id));
  const shortcut = useShortcut('resume');
  return (
    <footer className="ended-bar" data-reason={end.reason}>
      <p role="status">{end.message}</p>
      <div className="ended-actions">
        <button type="button" className="button" onClick={() => removeSession(session).catch(showError)}>
          Remove
        </button>
        <button
          type="button"
          className="button"
          data-kind="primary"
          disabled={busy}
          title={shortcut}
          onClick={() => resumeSession(session).catch(showError)}
        >
          {resumable ? 'Resume' : 'Restart'}
        </button>
      </div>
    </footer>
  );
}

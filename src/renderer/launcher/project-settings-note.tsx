import { useState } from 'react';
import { api } from '../host/connection.ts';
import { ErrorNote } from '../settings/fields.tsx';
import { useAction } from '../settings/use-action.ts';
import type { Launch } from './use-launch.ts';

const SUMMARIES = {
  trusted: 'This project’s own settings apply.',
  untrusted: 'This project has settings of its own. They are ignored until you trust them.',
  changed: 'This project’s settings have changed. They are ignored until you trust them again.',
};

/** Says whether the project's file applies, and shows its content before it can be trusted. */
export function ProjectSettingsNote({
  project,
  projectFile: file,
  reread,
}: Pick<Launch, 'project' | 'projectFile' | 'reread'>) {
  const [open, setOpen] = useState(false);
  const trusted = file?.status === 'trusted';
  const { busy, error, run } = useAction(async () => {
    const digest = trusted || !file ? null : file.digest;
    await api.call('projects.trust', { project: project.id, digest }).finally(reread);
    setOpen(false);
  });
  if (!file || file.status === 'absent') return null;
  if (file.status === 'invalid') {
    return (
      <p className="note" role="status" data-tone="warning">
        {file.notice}
      </p>
    );
  }

  return (
    <>
      <p className="note" role="status" data-tone={trusted ? undefined : 'warning'}>
        {SUMMARIES[file.status]}{' '}
        <button type="button" className="link" aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? 'Hide' : 'Review'}
        </button>
      </p>
      {open && (
        <section className="card project-file" aria-label="Project settings">
          <p className="note">{file.path}</p>
          <pre>
            <code>{file.content}</code>
          </pre>
          <ErrorNote error={error} />
          <footer className="entry">
            <p className="note grow">
              Its guidance goes to your agents, and its commands run as you. It cannot widen a policy.
            </p>
            <button
              type="button"
              className="button"
              data-kind={trusted ? undefined : 'primary'}
              disabled={busy}
              onClick={run}
            >
              {trusted ? 'Stop trusting' : 'Trust this content'}
            </button>
          </footer>
        </section>
      )}
    </>
  );
}

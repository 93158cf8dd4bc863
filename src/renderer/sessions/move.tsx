import { useState } from 'react';
import type { Session } from '../../shared/model.ts';
import { startFromDialog } from '../history/actions.ts';
import { api } from '../host/connection.ts';
import { useHost } from '../host/host-store.ts';
import { ErrorNote } from '../settings/fields.tsx';
import { useAction } from '../settings/use-action.ts';
import { Select } from '../ui/select.tsx';

export function Move({ session }: { session: Session }) {
  const [from] = useState(session.host);
  const projects = useHost((host) => host.projects).filter(({ host }) => host !== from);
  const [project, choose] = useState(projects[0]?.id ?? '');
  const { busy, error, run } = useAction(() =>
    startFromDialog((options) => api.call('sessions.move', { id: session.id, project, ...options })),
  );
  return (
    <form onSubmit={run}>
      <p className="note">
        The session stops here, and goes on in a new worktree there, with its conversation, commits and
        uncommitted work. Ignored files stay behind. The project must have the same repository.
      </p>
      <ErrorNote error={error} />
      <footer>
        <Select
          label="Destination"
          value={project}
          onChange={choose}
          choices={projects.map(({ id, name, host, path }) => ({
            value: id,
            label: `${name} on ${host ?? 'this machine'}`,
            note: path,
          }))}
        />
        <button type="submit" className="button" data-kind="primary" disabled={busy}>
          {busy ? 'Moving…' : 'Move'}
        </button>
      </footer>
    </form>
  );
}

import { ChevronDown, ChevronRight } from 'lucide-react';
import { memo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { formatAddress } from '../../shared/address.ts';
import type { Project } from '../../shared/model.ts';
import { CommandButton } from '../commands/command-button.tsx';
import { MoreMenu, RightClickMenu } from '../commands/menus.tsx';
import { runCommand } from '../commands/run.ts';
import { api } from '../host/connection.ts';
import { sessionsOf, useHost } from '../host/host-store.ts';
import { LinkStatus } from '../hosts/link-status.tsx';
import { toggleProject, useLayout } from '../layout/layout-store.ts';
import { Renamable } from '../ui/renamable.tsx';
import { SessionRow } from './session-row.tsx';

const PROJECT_MENU = [
  ['new-session', 'new-terminal', 'worktrees'],
  ['rename-project', 'remove-project'],
] as const;

export const ProjectGroup = memo(function ProjectGroup({ project }: { project: Project }) {
  const { id, name } = project;
  const collapsed = useLayout((layout) => layout.collapsedProjects.includes(id));
  const total = useHost((host) => sessionsOf(host, id).length);
  // Collapsing a project never hides a session that needs the user.
  const shown = useHost(
    useShallow((host) =>
      sessionsOf(host, id)
        .filter(({ state }) => !collapsed || state === 'needs-you')
        .map((session) => session.id),
    ),
  );
  const target = { project };

  return (
    <section className="project" aria-label={name}>
      <RightClickMenu groups={PROJECT_MENU} target={target}>
        <header className="project-header">
          <Renamable
            id={id}
            place="sidebar"
            label="Project name"
            value={name}
            onRename={(next) => api.call('projects.rename', { project: id, name: next })}
          >
            <button
              type="button"
              className="project-toggle"
              aria-expanded={!collapsed}
              title={formatAddress(project)}
              onClick={() => toggleProject(id)}
              onKeyDown={({ key }) => key === 'F2' && runCommand('rename-project', target)}
            >
              <span className="truncate">{name}</span>
              {collapsed ? <ChevronRight aria-hidden /> : <ChevronDown aria-hidden />}
              {collapsed && total > 0 && <small>{total}</small>}
            </button>
            <MoreMenu label={`Actions for ${name}`} groups={PROJECT_MENU} target={target} />
            <CommandButton id="new-session" label={`New session in ${name}`} target={target} />
          </Renamable>
        </header>
      </RightClickMenu>
      <LinkStatus host={project.host} />
      {total === 0 && !collapsed && <p className="project-empty">No sessions yet</p>}
      <ul>
        {shown.map((sessionId) => (
          <SessionRow key={sessionId} id={sessionId} />
        ))}
      </ul>
    </section>
  );
});

import { CommandButton, CommandLabel } from '../commands/command-button.tsx';
import { MoreMenu } from '../commands/menus.tsx';
import { runCommand } from '../commands/run.ts';
import { useHost } from '../host/host-store.ts';
import { InboxButton } from '../inbox/inbox-button.tsx';
import { Logo } from '../ui/logo.tsx';
import { ProjectGroup } from './project-group.tsx';
import { moveThroughRows } from './sidebar-focus.ts';
import { WaitingButton } from './waiting-button.tsx';
import './sidebar.css';

const APP_MENU = [
  ['schedules', 'evals'],
  ['resume-all', 'theme', 'recheck'],
  ['quit', 'stop-all-and-quit'],
] as const;

export function Sidebar() {
  const projects = useHost((host) => host.projects);
  const hasWorktrees = useHost((host) => host.worktrees.length > 0);
  return (
    <nav className="sidebar" aria-label="Sessions" onKeyDown={moveThroughRows}>
      <header className="sidebar-header">
        <Logo size={18} />
        <h1 className="truncate grow">Reins</h1>
        <WaitingButton />
        <CommandButton id="sidebar" />
      </header>
      <div className="sidebar-actions">
        <button type="button" className="sidebar-action" onClick={() => runCommand('new-session')}>
          <CommandLabel id="new-session" />
        </button>
        <InboxButton />
        <button type="button" className="sidebar-action" onClick={() => runCommand('board')}>
          <CommandLabel id="board" />
        </button>
        <button type="button" className="sidebar-action" onClick={() => runCommand('palette')}>
          <CommandLabel id="palette" label="Search" />
        </button>
        <button type="button" className="sidebar-action" onClick={() => runCommand('history')}>
          <CommandLabel id="history" />
        </button>
        <button type="button" className="sidebar-action" onClick={() => runCommand('assistant')}>
          <CommandLabel id="assistant" label="Assistant" />
        </button>
        {hasWorktrees && (
          <button type="button" className="sidebar-action" onClick={() => runCommand('worktrees')}>
            <CommandLabel id="worktrees" />
          </button>
        )}
      </div>
      <div className="sidebar-list">
        {projects.map((project) => (
          <ProjectGroup key={project.id} project={project} />
        ))}
      </div>
      <footer className="sidebar-footer">
        <button type="button" className="sidebar-action" onClick={() => runCommand('add-project')}>
          <CommandLabel id="add-project" />
        </button>
        <CommandButton id="new-terminal" />
        <CommandButton id="usage" />
        <CommandButton id="settings" />
        <MoreMenu label="More" groups={APP_MENU} target={{}} />
      </footer>
    </nav>
  );
}

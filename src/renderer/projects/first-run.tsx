import { CommandButton } from '../commands/command-button.tsx';
import { Logo } from '../ui/logo.tsx';
import { ProjectSetup } from './project-setup.tsx';

export function FirstRun() {
  return (
    <main className="first-run">
      <div className="first-run-column">
        <header>
          <Logo size={36} />
          <h1>Choose a folder to work in</h1>
          <p>Reins runs your coding agents there, and shows you which one needs you.</p>
        </header>
        <ProjectSetup listsLocal />
      </div>
      <CommandButton id="settings" />
    </main>
  );
}

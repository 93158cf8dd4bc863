import { CommandButton } from '../commands/command-button.tsx';
import { HarnessList } from '../harnesses/harness-list.tsx';
import { EnvironmentNote, RecheckButton } from '../harnesses/harness-status.tsx';
import { useHost } from '../host/host-store.ts';
import { Logo } from '../ui/logo.tsx';
import { FolderForm } from './folder-form.tsx';

export function FirstRun() {
  const harnesses = useHost((host) => host.harnesses);
  return (
    <main className="first-run">
      <div className="first-run-column">
        <header>
          <Logo size={36} />
          <h1>Choose a folder to work in</h1>
          <p>Reins runs your coding agents there, and shows you which one needs you.</p>
        </header>
        <FolderForm />
        <section className="card" aria-label="CLIs on this machine">
          <header>
            <h2>On this machine</h2>
            <RecheckButton />
          </header>
          <HarnessList harnesses={harnesses} />
          <EnvironmentNote />
        </section>
      </div>
      <CommandButton id="settings" />
    </main>
  );
}

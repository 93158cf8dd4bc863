import { useState } from 'react';
import { HarnessList } from '../harnesses/harness-list.tsx';
import { EnvironmentNote, RecheckButton } from '../harnesses/harness-status.tsx';
import { MachinePicker } from '../hosts/machine-picker.tsx';
import { useHarnessesOn, useRemote } from '../hosts/remotes.ts';
import { FolderForm } from './folder-form.tsx';

/** A machine, a folder on it, and the CLIs that are there. Those of this machine show only with `listsLocal`. */
export function ProjectSetup({ listsLocal }: { listsLocal?: boolean }) {
  const [host, setHost] = useState<string | null | undefined>(null);
  const isConnected = useRemote(host)?.status === 'connected';
  const harnesses = useHarnessesOn(host);
  const isReady = host === null || (host !== undefined && isConnected);
  const where = host ?? 'this machine';
  return (
    <div className="project-setup">
      <MachinePicker host={host} onChange={setHost} />
      {isReady && <FolderForm key={host} host={host} />}
      {isReady && (listsLocal || host !== null) && (
        <section className="card" aria-label={`CLIs on ${where}`}>
          <header>
            <h2>On {where}</h2>
            <RecheckButton host={host} />
          </header>
          <HarnessList harnesses={harnesses} />
          {host === null && <EnvironmentNote />}
        </section>
      )}
    </div>
  );
}

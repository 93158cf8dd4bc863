import { HarnessAbilities } from '../harnesses/harness-abilities.tsx';
import {
  EnvironmentNote,
  HarnessHeadline,
  HarnessProblem,
  RecheckButton,
} from '../harnesses/harness-status.tsx';
import { useHost } from '../host/host-store.ts';
import { KeychainStatus } from './keychain-status.tsx';

export function HarnessesPage() {
  const harnesses = useHost((host) => host.harnesses);
  return (
    <>
      <section className="card" aria-label="Harnesses">
        <header>
          <h3>On this machine</h3>
          <RecheckButton />
        </header>
        {harnesses.map((harness) => (
          <details key={harness.id} className="disclosure">
            <summary>
              <span className="harness-status grow">
                <HarnessHeadline harness={harness} />
              </span>
            </summary>
            <HarnessProblem harness={harness} />
            <HarnessAbilities harness={harness} />
          </details>
        ))}
        <EnvironmentNote />
      </section>
      <section className="card" aria-label="Keychain">
        <KeychainStatus />
      </section>
    </>
  );
}

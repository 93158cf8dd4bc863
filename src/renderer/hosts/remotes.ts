import { harnessesOn } from '../../shared/installations.ts';
import type { Harness } from '../../shared/model.ts';
import type { RemoteHost } from '../../shared/remote-api.ts';
import { api } from '../host/connection.ts';
import { type Host, useHost } from '../host/host-store.ts';

export function remoteNamed({ hosts }: Host, name: string | null | undefined): RemoteHost | undefined {
  return hosts.find((each) => each.name === name);
}

/** Nothing for this machine. */
export function useRemote(name: string | null | undefined): RemoteHost | undefined {
  return useHost((host) => remoteNamed(host, name));
}

export function useHarnessesOn(name: string | null | undefined): Harness[] {
  const harnesses = useHost((host) => host.harnesses);
  return harnessesOn(harnesses, useRemote(name));
}

/** A failure shows in the host's state. */
export function connect(host: string): void {
  api.call('hosts.connect', { host }).catch(() => {});
}

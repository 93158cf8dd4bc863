import type { Harness } from './model.ts';
import type { RemoteHost } from './remote-api.ts';

/** The harnesses as they are on a host, or without one, on this machine. */
export function harnessesOn(harnesses: Harness[], host: RemoteHost | undefined): Harness[] {
  return host ? harnesses.map((harness) => ({ ...harness, ...host.installations[harness.id] })) : harnesses;
}

import { useEffect } from 'react';
import type { Harness } from '../../shared/model.ts';
import { api } from '../host/connection.ts';

/** Has the host ask a CLI for its models and roles. They, or what went wrong, arrive with the state. */
export function useDiscovery(harness: Harness | undefined, host?: string | null): void {
  const id = harness?.enabled && harness.availability.status === 'ready' ? harness.id : undefined;
  useEffect(() => {
    if (id !== undefined) api.call('harnesses.discover', { harness: id, host }).catch(() => {});
  }, [id, host]);
}

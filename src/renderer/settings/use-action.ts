import { type FormEvent, useState } from 'react';
import { messageOf } from '../../shared/errors.ts';

/** A call that takes a while, and whose refusal is shown beside the control that made it. */
export function useAction(action: () => Promise<unknown>) {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  async function run(event?: FormEvent) {
    event?.preventDefault();
    if (busy) return;
    setBusy(true);
    setError(undefined);
    await action().catch((failure) => setError(messageOf(failure)));
    setBusy(false);
  }
  return { busy, error, run };
}

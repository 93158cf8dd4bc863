import type { QueuedPrompt } from '../../shared/ledger-api.ts';
import type { LaunchRecord } from '../store/records.ts';
import type { Details, Intent, Operation } from './operation.ts';

export type Prompt = Operation<'prompt'>;

export function promptIntent(
  sessionId: string,
  given: Pick<Details['prompt'], 'text' | 'launch' | 'origin'> & { asTyped?: boolean; inArgv?: boolean },
): Intent<'prompt'> {
  const detail = { asTyped: false, inArgv: false, resends: 0, typed: null, ...given };
  return { sessionId, kind: 'prompt', state: detail.inArgv ? 'acting' : 'planned', detail };
}

/**
 * Where a prompt stands in its session's queue, if it is there. One that outlives its launch is held, since
 * the work that it was to follow may have been cut short.
 */
export function standingOf({ state, detail }: Prompt, launch: LaunchRecord): QueuedPrompt['standing'] | null {
  if (state === 'acting') return detail.inArgv ? null : 'typing';
  if (state !== 'planned') return null;
  const isCurrent = detail.launch === launch.id && launch.phase !== 'ended';
  return isCurrent || detail.launch === null ? 'waiting' : 'held';
}

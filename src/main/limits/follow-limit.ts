import type { LimitReading } from '@reins/harness-sdk';
import type { Status } from '../../shared/model.ts';
import type { TerminalFacts } from '../keeper/protocol.ts';
import { MAX_DETAIL_LENGTH, plainLine } from '../status/plain-text.ts';
import type { LaunchRecord } from '../store/records.ts';

/**
 * Keeps a launch's limit from the turn that failed on it until the next turn, and gives the status in its light.
 * `read` is asked about failed turns only, so an answer that talks of limits is never taken for one.
 */
export function followLimit<Found extends Status>(
  launch: LaunchRecord,
  found: Found,
  { reports, outputAt }: TerminalFacts,
  turns: number,
  read: (error: string | null) => LimitReading | undefined,
): Found {
  if (found.state === 'working' || launch.limit?.turns !== turns) launch.limit = undefined;
  // A menu that opens at the limit hides the report of the failure, but not its hook.
  const hook = launch.hooks.last?.reading.state === 'error' ? launch.hooks.last : undefined;
  const failed = found.state === 'error' || (hook && found.state !== 'working');
  const reading = failed ? read(hook?.reading.detail ?? found.detail) : undefined;
  if (reading) {
    const said = { text: plainLine(reading.text, MAX_DETAIL_LENGTH), resets: reading.resets ?? null };
    const at = hook?.at ?? reports.find(({ state }) => state === 'error')?.at ?? outputAt;
    launch.limit ??= { ...said, at, turns, byCli: false, planned: false, closed: false };
    // The message may have been only half drawn.
    if (launch.limit.resets === null && said.resets)
      Object.assign(launch.limit, said, { resetsAt: undefined });
    launch.limit.byCli = reading.continuesItself === true;
  }
  const isAtRest = found.state === 'idle' || found.state === 'error';
  return launch.limit && isAtRest ? { ...found, state: 'limited', detail: launch.limit.text } : found;
}

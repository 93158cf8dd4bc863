import type { Status } from '../../shared/model.ts';
import type { TerminalFacts } from '../keeper/protocol.ts';
import type { LaunchRecord } from '../store/records.ts';
import { plainLine } from './plain-text.ts';

const MAX_PROBLEM_LENGTH = 300;

/** Whether the facts are of now, and not of the moment when a link was lost. */
export function isInTouch({ remote }: TerminalFacts): boolean {
  return remote === undefined || remote.link === 'up';
}

/** The status of a launch whose terminal says nothing of its present state. */
export function unheardStatus({ phase, remote }: LaunchRecord, facts: TerminalFacts | undefined): Status {
  const status = (state: Status['state'], detail: string | null = null): Status => ({
    state,
    detail,
    evidence: 'process',
  });
  if (phase === 'ended') return status('exited');
  if (phase === 'planned' && facts?.remote?.link !== 'down') return status('starting');
  if (facts && isInTouch(facts)) return status('unknown');
  if (!remote) return status('disconnected');
  const { problem, inputInDoubt } = facts?.remote ?? {};
  const sentences = [
    problem
      ? `Its terminal on ${remote.host} is out of reach. ${plainLine(problem, MAX_PROBLEM_LENGTH)}`
      : `Not connected to ${remote.host}.`,
    phase === 'stopping'
      ? 'It will be stopped once Reins is connected again.'
      : 'What you type now is not sent.',
    ...(inputInDoubt ? ['The last keys before that may not have arrived.'] : []),
  ];
  return status('disconnected', sentences.join(' '));
}

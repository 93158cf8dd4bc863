import type { Status } from '../../shared/model.ts';
import { MAX_DETAIL_LENGTH, plainLine } from '../status/plain-text.ts';
import type { SessionRecord } from '../store/records.ts';

/** An agent waits on its question while the call is held, and once it has nothing else to do. */
export function withQuestion<Found extends Status>(found: Found, { questions }: SessionRecord): Found {
  const question = questions?.find(
    ({ answer, stage }) =>
      answer === undefined && (found.state === 'idle' || (found.state === 'working' && stage === 'held')),
  );
  if (!question) return found;
  return {
    ...found,
    state: 'needs-you',
    detail: plainLine(question.text, MAX_DETAIL_LENGTH),
    evidence: 'question',
  };
}
